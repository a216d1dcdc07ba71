"""What messages mean, case by case, as rules.md says it."""

import pytest

from m2000.games.skiing.reference.rules import STARTING
from m2000.tasks.season.ledger import Ledger, Message


def ledger_after(*lines):
    """Each line is `RELEASE KIND FIELDS`. The messages get the ids a, b, c, ... Unsound ones are left out."""
    ledger, sent, types = Ledger({"tree.down": 2, "rock.down": 1, "ice.ticks": 2}, [*STARTING, "ice"]), {}, []
    for name, (release, kind, fields) in zip("abcdefgh", lines, strict=False):
        fields = {"source": "producer", "value": "" if kind == "withdraw" else "tree.down", **fields}
        sent[name] = message = Message(name, release, kind=kind, **fields)
        types.append(min(ledger.faults(message), default="sound"))
        if types[-1] == "sound":
            ledger.accept(message)
    return ledger, types


def n(number, **more):
    return {"number": number, **more}


def about(other, **more):
    return {"other": other, **more}


@pytest.mark.parametrize(
    ("lines", "numbers"),
    [
        ([(1, "schedule", n(5, when=3)), (2, "set", n(4))], [4, 5, 5]),
        ([(1, "schedule", n(5, when=2)), (2, "adjust", n(1))], [6, 6, 6]),
        ([(1, "trial", n(7, when=2)), (2, "adjust", n(1))], [8, 3, 3]),
        ([(1, "trial", n(7, when=2)), (2, "set", n(4))], [4, 4, 4]),
        ([(1, "set", n(4)), (1, "adjust", n(1)), (2, "undo", about("a"))], [3, 3, 3]),
        ([(1, "set", n(4)), (1, "undo", about("a")), (1, "adjust", n(1)), (2, "undo", about("b"))], [5, 5, 5]),
        ([(1, "link", n(2, other="rock.down")), (1, "schedule", n(3, value="rock.down", when=3))], [3, 5, 5]),
        ([(1, "propose", n(6))], [2, 2, 2]),
        ([(1, "propose", n(6)), (1, "set", n(4)), (2, "approve", n(6, other="a"))], [6, 6, 6]),
    ],
)
def test_values(lines, numbers):
    ledger, types = ledger_after(*lines)
    assert set(types) == {"sound"}
    assert [ledger.number("tree.down", release) for release in (2, 3, 4)] == numbers


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        ([(1, "at-most", n(3)), (2, "set", n(4))], "mistaken"),
        ([(1, "at-most", n(3)), (2, "schedule", n(4, when=4))], "mistaken"),
        ([(1, "at-most", n(3)), (1, "undo", about("a")), (2, "set", n(4))], "sound"),
        ([(1, "link", n(1, other="rock.down")), (1, "at-most", n(2)), (2, "set", n(2, value="rock.down"))], "mistaken"),
        ([(1, "owner", about("publisher")), (2, "adjust", n(1))], "mistaken"),
        ([(1, "owner", about("publisher")), (2, "adjust", n(1, source="publisher"))], "sound"),
        ([(1, "owner", about("publisher")), (2, "owner", about("producer"))], "impossible"),
        ([(1, "at-least", n(3))], "impossible"),
        ([(1, "link", about("rock.down")), (2, "link", about("tree.down", value="rock.down"))], "impossible"),
        ([(1, "set", n(4)), (2, "change", n(3, when=2))], "stale"),
        ([(1, "propose", n(6)), (1, "drop", about("a")), (2, "approve", n(6, other="a"))], "stale"),
        ([(1, "at-least", n(3)), (2, "undo", about("a"))], "stale"),
        ([(1, "trial", n(7, when=1)), (2, "undo", about("a"))], "stale"),
        ([(1, "withdraw", about("ice")), (2, "set", n(3, value="ice.ticks"))], "stale"),
    ],
)
def test_types(lines, last):
    assert ledger_after(*lines)[1][-1] == last


def test_a_limit_that_a_schedule_breaks_is_sound_and_later_a_contradiction():
    ledger, types = ledger_after((1, "schedule", n(5, when=3)), (1, "at-most", n(3)), (1, "trial", n(1, when=2)))
    assert (types, [bool(ledger.broken(release)) for release in (2, 3)]) == (["sound"] * 3, [False, True])
    assert [ledger.open(release) for release in (2, 3)] == [["a", "b", "c"], ["b"]]
