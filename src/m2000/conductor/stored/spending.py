"""What a run spent, for comparing it with others. Every try counts, and a figure with a gap in it is none."""

from contextlib import suppress

from m2000.conductor.stored.folder import ARTIFACTS, USAGE, RunFolder, phase_folder
from m2000.conductor.stored.record import SECOND_WRITER, CheckedRecord
from m2000.documents.problems import InputError
from m2000.documents.scores.usage import Usage, read_usage


def spent_by_unit(folder: RunFolder, record: CheckedRecord) -> dict[str, float]:
    """What the run spent in seconds, and in tokens and dollars if every phase reported them.

    The meter misses only the end of a reply that was cut short. A tool's own partial figure may lack any amount.
    """
    kept, restarted, seconds = list[Usage](), list[Usage](), 0.0
    for number, phase in enumerate(record.phases, start=1):
        place = phase_folder(number, phase.phase_id)
        kept.append(_usage(folder, record, place, phase.turn.usage))
        restarted += (_usage(folder, record, f"{place}/tries/{each.number}", each.usage) for each in phase.tries)
        seconds += phase.turn.seconds + sum(each.seconds for each in phase.tries)
    spent = {"seconds": round(seconds, 3)}
    for unit, field in (("tokens", "tokens"), ("dollars", "cost_usd")):
        if all(getattr(usage, field) is not None and (usage.metered or not usage.partial) for usage in kept):
            spent[unit] = round(sum(getattr(usage, field) or 0 for usage in (*kept, *restarted)), 6)
    return spent


def _usage(folder: RunFolder, record: CheckedRecord, place: str, recorded: Usage | None) -> Usage:
    """Release 0.2.0 recorded nothing of a report with one bad field, or of a field in another spelling."""
    usage = recorded or Usage()
    if record.scorer == SECOND_WRITER and (name := f"{place}/{ARTIFACTS}/{USAGE}") in record.evidence:
        with suppress(InputError):
            reported, _ = read_usage(folder.read(name), name)
            usage = usage.model_copy(update={field: value for field, value in reported if value is not None})
    return usage
