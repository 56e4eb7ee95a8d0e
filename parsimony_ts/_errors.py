"""The faults that reach a user as one message. Anything about a single patch is a status instead."""


class ParsimonyError(Exception):
    """A request could not be carried out. The command line exits 1."""


class InputError(ParsimonyError):
    """Bad usage or unreadable input. The message names the file, the place and the cause. Exits 2."""
