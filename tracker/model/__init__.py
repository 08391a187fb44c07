"""Dice, the state of a game, its log, and its events."""
