"""The commands that games share."""
