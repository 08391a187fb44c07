"""The hex games' actions."""
