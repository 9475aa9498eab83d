"""Errors that a user can act on. The command prints their message, with no traceback."""


class VedetteError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(VedetteError):
    """The command line, the settings or a file that the user gave is wrong."""

    exit_status = 2
