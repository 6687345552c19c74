"""Defines the base class of all errors that are shown to users, and the errors of a store."""


class StreamerError(Exception):
    """The message tells a user what went wrong, and `code` names the kind of error in a reply."""

    code = "error"


class StoreError(StreamerError):
    code = "store_error"


class DamagedStoreError(StoreError):
    code = "store_damaged"
