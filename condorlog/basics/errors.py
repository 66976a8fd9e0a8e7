"""The one exception that callers need to catch."""


class InputError(Exception):
    """The input or an argument cannot be used. The message is one sentence that says why."""
