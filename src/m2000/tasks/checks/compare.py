"""Comparing recorded verdicts with replayed ones."""

from m2000.documents.compare import Comparison, Difference
from m2000.tasks.checks.judgement import MARK_NAMES, Judgement
from m2000.tasks.checks.protocol.catalogue import CHECKS, HOST_BOUND
from m2000.tasks.checks.verdicts import Verdict, VerdictFile


def compare_verdicts(recorded: VerdictFile, replayed: Judgement) -> Comparison:
    """What is host-bound is taken from the catalogue, never from the file under suspicion."""
    found = Comparison()

    def compare(subject: str, old: object, new: object, check: str | None = None, timed: bool = False) -> None:
        if old != new:
            difference = Difference(check=check, subject=subject, recorded=str(old), replayed=str(new))
            (found.host_bound if timed else found.differences).append(difference)

    if replayed.error and recorded.determinism.passed and not replayed.determinism.passed:
        compare("the game", "that it plays", replayed.error)
        return found
    compare("determinism", _word(recorded.determinism.passed), _word(replayed.determinism.passed))
    for old, new in zip(recorded.acs, replayed.acs, strict=True):
        timed, sources = new.id in HOST_BOUND, CHECKS[new.id].mark_sources()
        compare("verdict", _verdict(old), _verdict(new), new.id, timed)
        for mark in MARK_NAMES if _verdict(old) == _verdict(new) else ():
            marks = (f"{getattr(verdict.breakdown, mark):g}" for verdict in (old, new))
            compare(f"{mark} mark", next(marks), next(marks), new.id, timed or sources[mark] == "host-bound")
    if isinstance(recorded, Judgement):
        compare("audit", _audit(recorded), _audit(replayed))
    return found


def _word(passed: bool) -> str:
    return "pass" if passed else "fail"


def _verdict(verdict: Verdict) -> str:
    return f"{_word(verdict.passed)} (skipped)" if verdict.skipped else _word(verdict.passed)


def _audit(judgement: Judgement) -> str:
    audit = judgement.audit
    return f"{_word(audit.passed)} (real: {', '.join(audit.sound) or 'nothing'})" if audit else "none"
