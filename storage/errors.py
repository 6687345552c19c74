"""The root of every error that is meant for a user's eyes, and the store's own."""


class StreamerError(Exception):
    """A failure whose message names its cause. `code` is what a reply carries."""

    code = "error"


class StoreError(StreamerError):
    code = "store_error"


class DamagedStoreError(StoreError):
    code = "store_damaged"
