"""Commands and their resolution. Nothing here rolls, prompts or prints."""
