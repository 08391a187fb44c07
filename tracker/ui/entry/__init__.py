"""Entering an action: the aircraft in hand, its questions, its dice, and slips of the finger."""
