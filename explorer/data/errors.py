"""The one exception that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message is a plain sentence that names the cause."""
