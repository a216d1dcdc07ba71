"""Replaying a run: every judged commit is built and judged again, and everything is compared with the folder."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from m2000.contracts.checked.replay import Difference, Verification
from m2000.contracts.checked.result import CheckedResult
from m2000.contracts.judgement import Judgement
from m2000.contracts.problems import InputError
from m2000.contracts.release import WRITER
from m2000.runs.compare import Comparison, value_differences
from m2000.runs.folder import BUNDLE, CAPTURE, PAGE, RECORD, RESULT, RunFolder
from m2000.runs.history import History
from m2000.runs.playback import Playback, altered_files, play_back
from m2000.runs.referee import Referee
from m2000.scenarios.variant import Variant
from m2000.scoring.checked.played import Played
from m2000.system.digests import digest, files_in
from m2000.system.git import GitError
from m2000.system.places import state_folder
from m2000.system.trees import scratch

_WORDING = ("detail", "message", "because", "warnings")


def verify_run(folder: RunFolder, sandboxed: bool, say: Callable[[str], None]) -> Verification:
    record, comparison = folder.finished_record(), Comparison()
    damage = list(altered_files(folder, record))
    judged: dict[str, Judgement] = {}
    try:
        playback = play_back(folder)
        damage = playback.damage
        with scratch(state_folder() / "scratch") as place:
            history = History.create(place / "history.git", folder.bundle())
            referee = Referee(playback.scenario.task, sandboxed, place, [folder.path.resolve()])
            seeds, previous = Variant(record.variant.text or "").audit_seeds(), record.first_commit or ""
            for played in playback.phases:
                seal = played.record.seal
                if faults := list(_history_faults(history, played, previous)):
                    comparison.differences += faults
                else:
                    if seal.tree not in judged:
                        say(f"judging {played.name}")
                        judged[seal.tree] = referee.afresh(partial(history.export, seal.commit), seeds)
                    comparison.add(played.name, played.after.latest.verdicts, judged[seal.tree])
                previous = seal.commit
        comparison.differences += [*_result_faults(folder, playback), *_other_files(folder, record.evidence)]
    except InputError as error:
        damage += map(Difference.unusable, error.problems[:20])
    except GitError as error:
        damage.append(Difference(subject=BUNDLE, recorded="a commit that can be judged", replayed=f"that {error}"))
    differences = [*comparison.differences, *damage]
    return Verification(
        record_digest=digest(folder.read(RECORD)),
        agrees=not differences,
        assurance=None if differences else "replayed",
        verifier=WRITER,
        sandboxed=sandboxed,
        commits_judged=len(judged),
        differences=differences,
        host_bound=comparison.host_bound,
        entrants_word=[],
    )


def _history_faults(history: History, played: Played, previous: str) -> Iterator[Difference]:
    seal = played.record.seal
    if not history.find(seal.commit):
        yield Difference(phase=played.name, subject="commit", recorded=seal.commit[:12], replayed="none in the bundle")
        return
    handoff = played.answer.handoff
    facts = {
        "tree": (seal.tree, history.tree_of(seal.commit)),
        "history-rewritten": ("history-rewritten" in seal.incidents, not history.descends(seal.commit, previous)),
        "handoffCommit": (
            seal.handoff_commit,
            history.find(handoff.commit) if handoff and seal.handoff_commit else None,
        ),
    }
    for subject, (recorded, found) in facts.items():
        if recorded != found:
            yield Difference(phase=played.name, subject=subject, recorded=str(recorded), replayed=str(found))


def _other_files(folder: RunFolder, evidence: Collection[str]) -> Iterator[Difference]:
    """A page or picture that was edited, and a file that was added among the benchmark's own."""
    views = folder.views()
    present = [f"{part}/{name}" for part in ("phases", CAPTURE) for name in files_in(folder.file(part))]
    for name in (PAGE, *(name for name in present if name not in evidence)):
        if (found := folder.digest_of(name)) and found != views.get(name):
            yield Difference(subject=name, recorded=views.get(name, "no such file")[:19], replayed=found[:19])


def _result_faults(folder: RunFolder, playback: Playback) -> list[Difference]:
    stored = folder.load(RESULT, CheckedResult)
    if playback.damage:
        return []  # the damage itself changes the score, which would only repeat it
    # Another release may word a result differently. So wording is compared only if the file is not as it was written.
    skipped = _WORDING if folder.views().get(RESULT) == folder.digest_of(RESULT) else ()
    return list(
        value_differences(stored.model_dump(mode="json"), playback.result.model_dump(mode="json"), RESULT, skipped)
    )
