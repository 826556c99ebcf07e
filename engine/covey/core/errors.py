"""The two ways in which work ends early."""


class CoveyError(ValueError):
    """A refusal. The message is shown as it is, so it names the cause and the way out."""


class Cancelled(Exception):
    """The user pressed Stop."""
