"""Everything that is read out of a game: state, exports, record sheets and odds."""
