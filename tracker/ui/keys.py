"""Textual's key events as the key machine wants them: a character, or a name such as "enter"."""

# Esc and the next key reach the terminal together, and Textual reads them as a Mac's Option key would type.
_ESCAPED_DIGITS = dict(zip("¡™£¢∞§¶•ªº", "1234567890", strict=True))
_ESCAPED_LETTERS = {"ctrl+left": "b", "ctrl+right": "f"}
_SAME_AS = {"ctrl+h": "backspace", "ctrl+j": "enter", "ctrl+q": "ctrl+c"}


def keys_of(key: str, character: str | None, *, in_text: bool) -> list[str]:
    if not in_text and (merged := _ESCAPED_DIGITS.get(character or "") or _ESCAPED_LETTERS.get(key)):
        return ["escape", merged]
    before = ["escape"] if "alt" in key.split("+") else []
    if character and len(character) == 1 and character.isprintable():
        return [*before, character]
    name = key.replace("alt+", "")
    return [*before, _SAME_AS.get(name, name)]
