"""Reading and checking rules files, rosters and published tables."""
