"""What a replay found, as terminal text."""

from m2000.conductor.verification import Verification
from m2000.documents.result import COMPONENT_TITLES
from m2000.documents.text import counted, printable, shorten

MAX_LISTED = 60


def verification_summary(report: Verification) -> str:
    judged = f"{counted(report.commits_judged, 'commit')} judged again{'' if report.sandboxed else ', unconfined'}"
    if report.agrees:
        lines = [f"The replay agrees ({judged}). assurance: {report.assurance}"]
    else:
        lines = [f"The replay DISAGREES ({judged}): {counted(len(report.differences), 'difference')}."]
    lines += [f"  - {shorten(str(difference), 500)}" for difference in report.differences[:MAX_LISTED]]
    if report.host_bound:
        lines.append("Host-bound differences, which are scored as recorded and fail no replay:")
        lines += [f"  - {difference}" for difference in report.host_bound[:MAX_LISTED]]
    if report.entrants_word:
        titles = ", ".join(COMPONENT_TITLES[name].lower() for name in report.entrants_word)
        lines.append(f"Only the game was replayed. These remain the entrant's word: {titles}.")
    return "\n".join(map(printable, lines))
