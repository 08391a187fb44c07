"""What is written out of a game: its state, its log, handouts and the write-up."""
