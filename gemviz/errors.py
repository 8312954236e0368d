"""The error whose message is meant for the user."""


class InputError(ValueError):
    """Bad input. The message names the cause; pages and commands show it as it is."""
