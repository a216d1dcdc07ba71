"""What a replay found, as terminal text."""

from m2000.campaigns.analysis.verify import REPORT, ReportCheck
from m2000.conductor.stored.verification import Verification
from m2000.documents.compare import Difference
from m2000.documents.scores.result import COMPONENT_TITLES
from m2000.documents.text import counted, printable, shorten

MAX_LISTED = 60


def verification_summary(report: Verification) -> str:
    judged = f"{counted(report.commits_judged, 'commit')} judged again{'' if report.sandboxed else ', unconfined'}"
    if report.agrees:
        lines = [f"The replay agrees ({judged}). assurance: {report.assurance}"]
    else:
        lines = [f"The replay DISAGREES ({judged}): {counted(len(report.differences), 'difference')}."]
    lines += _listed(report.differences)
    if report.host_bound:
        lines.append("Host-bound differences, which are scored as recorded and fail no replay:")
        lines += [f"  - {difference}" for difference in report.host_bound[:MAX_LISTED]]
    if report.entrants_word:
        titles = ", ".join(COMPONENT_TITLES[name].lower() for name in report.entrants_word)
        lines.append(f"Only the game was replayed. These remain the entrant's word: {titles}.")
    return "\n".join(map(printable, lines))


def report_check_summary(check: ReportCheck, replays_agree: bool) -> str:
    fresh, compared, differences = check
    if differences:
        lines = [f"{REPORT} DISAGREES with the campaign and its runs: {counted(len(differences), 'difference')}."]
        lines += [*_listed(differences), "If it is only out of date, `m2000 campaign report` writes it again."]
    elif compared:
        lines = [f"The figures in {REPORT} follow from the campaign and its runs' stored scores."]
    else:
        lacking = f"there is no {REPORT}" if fresh else "the campaign's file and lock are not with the runs"
        lines = [f"No report was checked, since {lacking}."]
    if fresh and replays_agree:
        lines.append(f"The plan was frozen as {fresh.lock}")
        lines += [f"Rung: {fresh.rung} ({fresh.because}).", f"The runs support this sentence: {fresh.sentence}"]
    return "\n".join(map(printable, lines))


def _listed(differences: list[Difference]) -> list[str]:
    return [f"  - {shorten(str(difference), 500)}" for difference in differences[:MAX_LISTED]]
