"""A game's verdicts as terminal text."""

from collections.abc import Iterator

from m2000.documents.scores.scorecard import round2
from m2000.documents.text import printable
from m2000.tasks.checks.judgement import CheckVerdict, Judgement

_WORDS = {"passed": "pass", "skipped": "skip", "driver-error": "ERROR"}


def verdict_table(judgement: Judgement) -> str:
    lines = [f"{judgement.game_dir} ({judgement.language}, {judgement.declared_protocol})", ""]
    selected = [verdict for verdict in judgement.acs if verdict.outcome != "not-selected"]
    played = [verdict for verdict in selected if verdict.outcome != "not-played"]
    determinism = judgement.determinism
    if determinism.passed or any(verdict.outcome != "driver-error" for verdict in played):
        lines.append(f"determinism  {'pass' if determinism.passed else 'FAIL'}  {determinism.detail}")
        lines.append(f"check result quality  {'name':<39} evidence")
        for verdict in played:
            lines += _check_lines(verdict, judgement)
        lines.append("")
    if judgement.error:
        lines += [*f"The game failed: {judgement.error}".splitlines(), ""]
    if len(selected) < len(judgement.acs):
        lines.append(f"{judgement.pass_count} of the {len(selected)} selected checks pass.")
    else:
        lines.append(
            f"{judgement.pass_count} of 28 checks pass (ceiling 27). Composite {round2(judgement.composite_score):.2f}."
        )
    if audit := judgement.audit:
        lines.append(f"Audit: {'pass' if audit.passed else 'FAIL'}. Found real: {', '.join(audit.sound) or 'nothing'}.")
        lines += [f"  - {finding.message}" for finding in audit.findings]
    return "\n".join(map(printable, lines))


def _check_lines(verdict: CheckVerdict, judgement: Judgement) -> Iterator[str]:
    rates = judgement.other_seeds
    rate = f"  other seeds {rates.passes[verdict.id]}/{rates.seeds}" if rates else ""
    word = _WORDS.get(verdict.outcome, "FAIL")
    yield f"{verdict.id:<5} {word:<6} {verdict.quality:>7}  {verdict.name:<39} {verdict.provenance:<15}{rate}".rstrip()
    for failure in verdict.failures:
        yield f"        required {failure.required}; observed {failure.observed}"
        yield f"        {failure.condition}"
        if failure.where:
            yield f"        {failure.where}"
    if not verdict.passed and not verdict.failures:
        yield f"        {verdict.detail}"
