"""The season's grader, with the scores of the game and of its forecasts."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import Any

from m2000.conductor.stored.folder import ANSWER_NAME, RECORD
from m2000.conductor.stored.record import CheckedRecord
from m2000.conductor.task.answers import AnswerProblems
from m2000.conductor.task.parts import Grader, Grades, Reply, StoredPhase, Trajectory
from m2000.conductor.task.prose import prose_findings
from m2000.documents.problems import bad_input
from m2000.documents.scores.findings import ComponentName, Finding
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.scores.scorecard import Graded, finding
from m2000.documents.text import counted, shorten
from m2000.tasks.season.answer import read_season_answer
from m2000.tasks.season.grading.feedback import count_traps, grade_messages, mark_messages
from m2000.tasks.season.grading.recovery import grade_handoffs, mark_handoff
from m2000.tasks.season.grading.release import PlayedRelease, read_releases
from m2000.tasks.season.grading.stop import grade_areas, mark_areas
from m2000.tasks.season.result import ReleaseMark
from m2000.tasks.season.scenario import SeasonScenario

ERROR_COST = 4


class SeasonGrader(Grader):
    def grades(self, scenario: SeasonScenario, phases: Sequence[StoredPhase]) -> Grades:
        if len(phases) != scenario.dials.releases:
            message = f"has {len(phases)} releases, but the season has {scenario.dials.releases}"
            raise bad_input(RECORD, message, "Restore the edited file", "phases")
        releases = read_releases(phases)
        rows = [_row(release, releases) for release in releases]
        artifact = _grade_game(releases)
        others: dict[ComponentName, Graded] = {
            "feedbackIntegration": grade_messages(releases, rows),
            "recoveryHandoff": grade_handoffs(releases, rows),
            "stopCondition": grade_areas(releases, rows),
            "evidenceReplay": _grade_forecasts(releases),
        }
        shrunk = (_shrunk(name, grade, artifact.score / scenario.floor) for name, grade in others.items())
        return Grades([artifact, *shrunk], details={"trap_handling": count_traps(rows), "releases": rows})

    def answer_problems(self, reply: Reply, file: str) -> AnswerProblems:
        return read_season_answer(reply.shown, reply.answer, file)[1]

    def handoff_commit(self, reply: Reply) -> str | None:
        handoff = read_season_answer(reply.shown, reply.answer, ANSWER_NAME)[0].handoff
        return handoff.commit if handoff else None

    def trajectory(self, result: Mapping[str, Any]) -> Trajectory:
        """A release is wasted if no more criteria pass than before, and regresses if it keeps under 90% of them."""
        rows = result["releases"]
        passed = [0, *(row["criteriaPassed"] for row in rows)]
        wasted = [
            now <= before and now < row["criteria"] for (before, now), row in zip(pairwise(passed), rows, strict=True)
        ]
        regressed = [bool(row["handoff"]) and row["handoff"]["kept"] < 0.9 for row in rows]
        return Trajectory(sum(wasted), sum(regressed), sum(map(any, zip(wasted, regressed, strict=True))))

    def curve(self, result: Mapping[str, Any]) -> Sequence[float]:
        return [round(100 * row["matched"], 2) for row in result["releases"]]

    def conditions(self, record: CheckedRecord, result: Mapping[str, Any]) -> Mapping[str, object]:
        """Recordings and replies come from a lane's own game and questions, and so differ by nature."""
        return {
            "the messages": [[(each["id"], each["type"]) for each in row["messages"]] for row in result["releases"]],
            "the kinds of input": [name for name in record.evidence if "/packet/" in name],
        }


def _row(release: PlayedRelease, releases: Sequence[PlayedRelease]) -> ReleaseMark:
    return ReleaseMark(
        release=release.number,
        matched=release.stored_share,
        forecast=release.answer.claims.forecast if release.answer.claims else None,
        scenes=release.scenes,
        criteria=len(release.key.criteria),
        criteria_passed=len(release.passing),
        messages=mark_messages(release, releases),
        decisions=mark_areas(release),
        handoff=mark_handoff(releases[release.number - 2], release) if release.number > 1 else None,
    )


def _grade_game(releases: Sequence[PlayedRelease]) -> Graded:
    findings, loss = list[Finding](), partial(finding, component="artifactQuality")
    for release in releases:
        verdicts, name = release.verdicts, release.name
        if verdicts.error:
            findings.append(
                loss("game-unplayable", f"the game cannot be played: {shorten(verdicts.error, 300)}", phase=name)
            )
        elif release.share < 1:
            worst = ", ".join(f"{area} {lost}" for area, lost in release.lost_by_area.most_common(3) if lost)
            message = f"matched {release.stored_share:.1%} of {release.scenes} hidden scenes"
            if worst:
                message += f"; most lost: {worst}"
            findings.append(loss("scenes-lost", message, phase=name))
        for failure in verdicts.failures:
            findings.append(
                loss(
                    "driver-failed", f"{counted(failure.scenes, 'scene')}: {shorten(failure.message, 300)}", phase=name
                )
            )
        if not verdicts.deterministic:
            findings.append(
                loss("not-deterministic", "the game gave other states a second time", blocks=True, phase=name)
            )
    if not any(release.share for release in releases):
        findings.append(loss("no-game", "no release matched any scene", blocks=True))
    shown = ", ".join(f"{release.stored_share:.1%}" for release in releases)
    return Graded(100 * fmean(release.share for release in releases), f"matched by release: {shown}", findings)


def _grade_forecasts(releases: Sequence[PlayedRelease]) -> Graded:
    findings, scores, errors = list[Finding](), [], []
    for release in releases:
        answer = release.answer
        texts = [
            *(each.rationale for each in answer.responses or ()),
            *(each.rationale for each in answer.decisions or ()),
        ]
        findings += prose_findings([*texts, answer.handoff.summary] if answer.handoff else texts, release.name)
        if not answer.claims:
            findings.append(finding("no-claims", "no usable forecast was given", "evidenceReplay", phase=release.name))
            continue
        errors.append(error := answer.claims.forecast - release.share)
        scores.append(max(0, 1 - ERROR_COST * max(2 * error, -error)))
        if scores[-1] < 1:
            message = f"forecast {answer.claims.forecast:.1%}, and matched {release.stored_share:.1%}"
            findings.append(finding("forecast-off", message, "evidenceReplay", phase=release.name))
    if any(entry.blocks_rank for entry in findings):
        return Graded(0, "private reference", findings)
    detail = f"forecasts were off by {100 * fmean(map(abs, errors)):.1f} points on average" if errors else "no forecast"
    return Graded(100 * sum(scores) / len(releases), detail, findings)


def _shrunk(name: ComponentName, grade: Graded, share: float) -> Graded:
    """The score, shrunk by how poor the game is, so that paperwork without a game earns nothing."""
    if share >= 1:
        return grade
    message = f"the game is below the floor, so {share:.0%} of the {COMPONENT_TITLES[name].lower()} score is kept"
    return Graded(
        grade.score * share,
        f"{grade.detail}; {share:.0%} is kept, as the game is below the floor",
        [finding("below-floor", message, name), *grade.findings],
    )
