"""Attacks, tables and the damage that they do."""
