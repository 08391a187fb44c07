"""Commands and their resolution, for any game. Nothing here rolls, prompts or prints."""
