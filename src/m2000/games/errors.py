"""Failures that are the game's."""


class BuildError(Exception):
    """The game could not be built."""


class DriverError(Exception):
    """The running game broke the protocol."""


class TooSlowError(DriverError):
    """The game did not answer in time."""


class CrawlingError(TooSlowError):
    """The game answers, at a pace at which the checks would take hours."""
