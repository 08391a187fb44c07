"""Asking for dice, modifying them and logging them."""
