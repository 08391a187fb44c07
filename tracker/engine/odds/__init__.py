"""Exact chances, from playing the real rules every way that they can go."""
