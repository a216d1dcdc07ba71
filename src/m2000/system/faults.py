"""The benchmark's own failures, which never count against an entrant."""


class BenchmarkFault(Exception):
    """Something went wrong in m2000 or on its machine."""


class ProviderFault(BenchmarkFault):
    """The entrant's provider failed, or refused its login."""


class CostLimitError(Exception):
    """The money that the user allowed is spent."""

    remedy = "The same command with a higher limit goes on"


class UnknownCostError(CostLimitError):
    """Nobody knows whether the money that the user allowed is spent."""

    remedy = "Have it write costUsd to $M2000_ARTIFACTS/usage.json, name its --model, or go on without --max-cost"
