"""WAAGH! Air Ace."""
