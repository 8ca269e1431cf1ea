"""The package's own exceptions."""


class WedgeError(RuntimeError):
    """A ball is so tightly trapped that a step cannot end. The world is at the end of the last whole step."""


class TooLargeError(ValueError, MemoryError):
    """What was asked for would not fit in the free memory."""
