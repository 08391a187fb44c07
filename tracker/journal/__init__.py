"""The game file, undo and redo, corrections, and who may see what."""
