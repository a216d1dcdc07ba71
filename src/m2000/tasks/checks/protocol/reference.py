"""The protocol and check reference that entrants read, built from the catalogue and the judge's own code."""

import json
from pathlib import Path
from string import Template
from typing import Any

from m2000.games.connection import MAX_LINE_BYTES, REPLY_SECONDS
from m2000.tasks.checks.protocol import canonical, messages
from m2000.tasks.checks.protocol.catalogue import ALL, DETERMINISM, Check, Mark

_CANONICAL_EXAMPLES = (
    '{"b": 2.50, "a": 3.0, "c": 3}',
    '{"x": 0.00001, "y": 0.000001, "z": 1E2}',
    '{"big": 1e16, "zero": -0.0}',
    '{"skier": {"y": 1, "x": 2}, "quality": {"tickNanos": 5}, "own": "sn\\u00f8"}',
)


def describe(check: Check, text: str) -> str:
    """`text` with the check's own numbers filled in."""
    return text.format(**{key: _spell(value) for key, value in check.given.items()})


def _spell(value: Any) -> str:
    if not isinstance(value, dict):
        return str(value)
    if "steer" not in value:
        return f"`{json.dumps(value)}`"
    held = (f"; {key} when `t % {value[key]} == 0`" for key in ("boost", "jump") if key in value)
    return f"(steer `{value['steer']}[t % {len(value['steer'])}]`{''.join(held)})"


def _canonical_of(state: str) -> bytes:
    return canonical.canonical(canonical.state_fields(b'{"state":%s}' % state.encode()))


def protocol_page() -> str:
    checksum = canonical.Checksum()
    for state in _CANONICAL_EXAMPLES[:2]:
        checksum.add(_canonical_of(state))
    inputs = [messages.Keys(-1), messages.Keys(0, boost=True), messages.Keys(1, jump=True)]
    return _fill(
        "protocol.md",
        reply_seconds=f"{REPLY_SECONDS:g}",
        line_mib=MAX_LINE_BYTES // 2**20,
        widths=", ".join(f"`{kind}` {width:g}" for kind, width in messages.DEFAULT_WIDTHS.items()),
        examples="\n".join(f"| `{state}` | `{_canonical_of(state).decode()}` |" for state in _CANONICAL_EXAMPLES),
        checksum=checksum,
        inputs=canonical.encode_inputs(inputs),
    )


def checks_page() -> str:
    return _fill("checks.md", checks="\n\n".join(map(_section, ALL.values())))


def _fill(name: str, **values: object) -> str:
    return Template(Path(__file__).with_name(name).read_text(encoding="utf-8")).substitute(values)


def _section(check: Check) -> str:
    title = "Determinism" if check is DETERMINISM else f"{check.id}: {check.name}"
    lines = [f"### {title}", "", f"Seed {check.seed}, {check.source}. {describe(check, check.play)}", ""]
    lines += ["| Measure | Meaning |", "|---|---|"]
    lines += [f"| `{name}` | {describe(check, meaning)} |" for name, meaning in check.measures.items()]
    lines.append("")
    rules = {"Skipped when": [check.skip] if check.skip else [], "Needs": check.needs, "Passes when": check.passes}
    lines += [
        f"- {rule}: {'; '.join(f'`{c}`' for c in conditions)}" for rule, conditions in rules.items() if conditions
    ]
    if check is not DETERMINISM:
        sources = check.mark_sources()
        if check.basic_on_fail:
            lines.append(f"- Basic on a fail: {check.basic_on_fail}")
        for name in ("precision", "performance", "polish"):
            lines.append(f"- {name.title()} ({sources[name]}): {_ladder(getattr(check, name))}")
    if check.oddity:
        lines += ["", f"**What is odd.** {check.oddity}"]
    return "\n".join(lines)


def _ladder(mark: Mark) -> str:
    steps = [mark] if isinstance(mark, int) else mark
    return ", else ".join(str(step) if isinstance(step, int) else f"{step[1]} if `{step[0]}`" for step in steps)
