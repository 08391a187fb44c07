"""Turning a table as published into a rules file."""
