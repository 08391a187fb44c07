"""The parts of the main screen. Each turns a view of the game into lines."""
