"""Styled text, prompts, menus and forms."""
