"""The error that users see."""


class InputError(ValueError):
    """A fault in a config or a data file. The message says where, and what to do."""
