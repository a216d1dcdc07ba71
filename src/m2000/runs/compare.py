"""Comparing recorded verdicts and results with replayed ones."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from m2000.contracts.checked.replay import Difference
from m2000.contracts.judgement import MARK_NAMES, Judgement
from m2000.contracts.text import quoted
from m2000.contracts.verdicts import Verdict, VerdictFile
from m2000.protocol.catalogue import CHECKS, HOST_BOUND


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    host_bound: list[Difference] = field(default_factory=list)

    def add(self, phase: str | None, recorded: VerdictFile, replayed: Judgement) -> None:
        """What is host-bound is taken from the catalogue, never from the file under suspicion."""

        def compare(subject: str, old: object, new: object, check: str | None = None, timed: bool = False) -> None:
            if old != new:
                difference = Difference(phase=phase, check=check, subject=subject, recorded=str(old), replayed=str(new))
                (self.host_bound if timed else self.differences).append(difference)

        if replayed.error and recorded.determinism.passed and not replayed.determinism.passed:
            compare("the game", "that it plays", replayed.error)
            return
        compare("determinism", _word(recorded.determinism.passed), _word(replayed.determinism.passed))
        for old, new in zip(recorded.acs, replayed.acs, strict=True):
            timed, sources = new.id in HOST_BOUND, CHECKS[new.id].mark_sources()
            compare("verdict", _verdict(old), _verdict(new), new.id, timed)
            for mark in MARK_NAMES if _verdict(old) == _verdict(new) else ():
                marks = (f"{getattr(verdict.breakdown, mark):g}" for verdict in (old, new))
                compare(f"{mark} mark", next(marks), next(marks), new.id, timed or sources[mark] == "host-bound")
        if isinstance(recorded, Judgement):
            compare("audit", _audit(recorded), _audit(replayed))


def _word(passed: bool) -> str:
    return "pass" if passed else "fail"


def _verdict(verdict: Verdict) -> str:
    return _word(verdict.passed) + " (skipped)" * verdict.skipped


def _audit(judgement: Judgement) -> str:
    audit = judgement.audit
    return f"{_word(audit.passed)} (real: {', '.join(audit.sound) or 'nothing'})" if audit else "none"


def value_differences(recorded: Any, replayed: Any, subject: str, skipped: Collection[str]) -> Iterator[Difference]:
    """Each place at which two JSON values differ, but under the `skipped` keys."""
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for key in {**recorded, **replayed}:
            if key not in skipped:
                yield from value_differences(recorded.get(key), replayed.get(key), f"{subject}.{key}", skipped)
    elif isinstance(recorded, list) and isinstance(replayed, list):
        if len(recorded) != len(replayed):
            yield Difference(subject=subject, recorded=f"{len(recorded)} entries", replayed=str(len(replayed)))
        else:
            for index, (old, new) in enumerate(zip(recorded, replayed, strict=True)):
                yield from value_differences(old, new, f"{subject}[{index}]", skipped)
    elif recorded != replayed:
        yield Difference(subject=subject, recorded=quoted(recorded, 80), replayed=quoted(replayed, 80))
