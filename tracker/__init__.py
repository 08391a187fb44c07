"""Hitbox, a tracker for tabletop air-combat games.

The Python API is what this module exports and nothing else. Programs use the command line and its JSON.
"""

__version__ = "1.0.0"
__all__ = ["__version__"]
