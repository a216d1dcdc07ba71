"""The small language of the catalogue: `rise > 0.1`, `not refused`, `a and b or c`."""

import operator
from collections.abc import Mapping

Value = float | bool | None
Measured = Mapping[str, Value]

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


def holds(condition: str, measured: Measured) -> bool:
    """`and` binds tighter than `or`. A comparison with something that was never measured is false."""
    return any(all(_atom(atom, measured) for atom in term.split(" and ")) for term in condition.split(" or "))


def _atom(atom: str, measured: Measured) -> bool:
    match atom.split():
        case [name]:
            return bool(measured.get(name))
        case ["not", name]:
            return not measured.get(name)
        case [name, comparison, bound]:
            value, limit = measured.get(name), measured.get(bound) if bound.isidentifier() else float(bound)
            return value is not None and limit is not None and bool(_COMPARE[comparison](value, limit))
    raise ValueError(f"not a condition: {atom}")


def names_in(condition: str) -> list[str]:
    words = (word for word in condition.split() if word.isidentifier() and word not in ("and", "or", "not"))
    return list(dict.fromkeys(words))
