"""The one exception that callers are meant to catch."""


class RBFError(ValueError):
    """Input or settings that cannot be used. The message names the cause, in a user's words."""
