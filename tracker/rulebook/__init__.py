"""Rules files: their vocabulary, their checks, and the shipped games."""
