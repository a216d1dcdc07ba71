"""How each check is played. A play only measures: the catalogue decides what the measurements earn.

The play of a check is the function here that bears its id in lower case.
"""

from collections.abc import Callable

from m2000.tasks.checks.judge.check_play import CheckPlay
from m2000.tasks.checks.judge.plays import monster, movement, obstacles, repeats, timing
from m2000.tasks.checks.protocol.catalogue import ALL

PLAYS: dict[str, Callable[[CheckPlay], None]] = {
    check: getattr(module, check.lower())
    for module in (movement, obstacles, monster, repeats, timing)
    for check in ALL
    if hasattr(module, check.lower())
}
