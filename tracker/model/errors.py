"""The one error that reaches a user."""


class Refusal(Exception):
    """Something that cannot be done, worded for the referee. Nothing has changed."""


def cause_of(error: OSError) -> str:
    """The system's reason, without its error number and path."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
