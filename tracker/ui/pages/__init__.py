"""The pages that a key opens over the game."""
