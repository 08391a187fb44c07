"""WAAGH!'s actions."""
