"""What is shown of a game, for the screen, the phones and the pages to draw."""
