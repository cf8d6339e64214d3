"""The exceptions that bad input raises. Each message names the cause and the place."""


class Error(Exception):
    """The base of every error that mmcore raises on purpose."""


class DatabaseError(Error):
    """A database cannot be read, is malformed, or has a grammar that the prover cannot use."""


class ModelError(Error):
    """A model is missing, damaged, or in a format that this release does not read."""


class GuideError(Error):
    """A guide's answer does not fit the question."""
