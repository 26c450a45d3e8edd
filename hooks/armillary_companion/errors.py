"""Errors that a person is meant to read. Each message says what happened and what to do."""


class CompanionError(Exception):
    """The command line prints the message and exits 1."""


class AwayError(CompanionError):
    """The server cannot take anything now. Everything waits."""


class RevokedError(AwayError):
    """The server does not know the token or the code."""


class RefusedError(CompanionError):
    """The server is there, and will not take this one request."""
