"""The user's files: the disk, paths, text and spreadsheets."""
