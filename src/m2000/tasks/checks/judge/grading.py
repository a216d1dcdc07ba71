"""From measurements to verdicts, by the catalogue's rules. No I/O."""

from m2000.documents.text import printable
from m2000.tasks.checks.judge.trial import Trial
from m2000.tasks.checks.judgement import CheckVerdict, DeterminismVerdict, Failure, Outcome, WholeMarks
from m2000.tasks.checks.protocol.catalogue import ALL, Check, Mark
from m2000.tasks.checks.protocol.conditions import Measured, Value, holds, names_in
from m2000.tasks.checks.protocol.reference import describe


def grade(trial: Trial) -> CheckVerdict:
    check, measured = ALL[trial.check], trial.measured
    if trial.error:
        return unmarked(check, "driver-error", trial.error)
    if check.skip and holds(check.skip, measured):
        detail = f"skipped: the driver refused the `{check.given['challenge']}` challenge, and ordinary play "
        return unmarked(check, "skipped", detail + f"gave {_observed(check.skip, measured)}")
    if unmet := next((need for need in check.needs if not holds(need, measured)), None):
        failure = _failure(check, unmet, trial)
        return unmarked(check, "aborted", str(failure), failure)
    failures = [_failure(check, condition, trial) for condition in check.passes if not holds(condition, measured)]
    marks = WholeMarks(
        basic=check.basic_on_fail if failures else 100,
        precision=_mark(check.precision, measured),
        performance=_mark(check.performance, measured),
        polish=_mark(check.polish, measured),
    )
    detail = " | ".join(map(str, failures)) or _observed(" ".join(check.measures), measured)
    return _verdict(check, "failed" if failures else "passed", detail, marks, failures)


def grade_determinism(verdict: CheckVerdict) -> DeterminismVerdict:
    detail = "two processes gave equal states throughout" if verdict.passed else verdict.detail
    return DeterminismVerdict(passed=verdict.passed, detail=detail, provenance=verdict.provenance)


def unmarked(check: Check, outcome: Outcome, detail: str, *failures: Failure) -> CheckVerdict:
    return _verdict(check, outcome, detail, WholeMarks(basic=0, precision=0, performance=0, polish=0), list(failures))


def _verdict(check: Check, outcome: Outcome, detail: str, marks: WholeMarks, failures: list[Failure]) -> CheckVerdict:
    return CheckVerdict(
        id=check.id,
        name=check.name,
        passed=outcome == "passed",
        skipped=outcome in ("skipped", "not-selected"),
        quality=round(marks.quality),
        detail=printable(detail),
        breakdown=marks,
        outcome=outcome,
        provenance=check.source,
        mark_provenance=check.mark_sources(),
        failures=failures,
    )


def _mark(mark: Mark, measured: Measured) -> int:
    for step in [mark] if isinstance(mark, int) else mark:
        if isinstance(step, int):
            return step
        if holds(step[0], measured):
            return step[1]
    raise ValueError(f"no fallback in {mark}")


def _failure(check: Check, condition: str, trial: Trial) -> Failure:
    names = names_in(condition)
    return Failure(
        condition="; ".join(f"{name}: {describe(check, check.measures[name])}" for name in names),
        required=condition,
        observed=_observed(condition, trial.measured),
        source=check.sources.get(names[0], check.source),
        where=next((printable(trial.places[name]) for name in names if name in trial.places), None),
    )


def _observed(condition: str, measured: Measured) -> str:
    return ", ".join(f"{name} = {_spell(measured.get(name))}" for name in names_in(condition))


def _spell(value: Value) -> str:
    if value is None:
        return "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value).lower()
