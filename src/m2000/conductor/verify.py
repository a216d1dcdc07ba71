"""Replaying a run: every judged commit is built and judged again, and everything is compared with the folder."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from m2000.conductor.stored.folder import BANK, BUNDLE, CAPTURE, KEY, PAGE, RECORD, RESULT, RunFolder
from m2000.conductor.stored.integrity import altered_files
from m2000.conductor.stored.verification import Verification
from m2000.conductor.task.parts import StoredPhase, Task
from m2000.conductor.task.reading import StoredRun, read_run
from m2000.conductor.workspace.history import History
from m2000.conductor.workspace.teammates import add_commits
from m2000.documents.compare import Comparison, Difference, result_differences
from m2000.documents.digests import digest, name_for
from m2000.documents.problems import InputError
from m2000.documents.release import WRITER
from m2000.games.source import GameSource
from m2000.games.variant import Variant
from m2000.system.digests import files_in
from m2000.system.git import GitError
from m2000.system.places import scratch_folder
from m2000.system.trees import scratch


def verify_run(
    folder: RunFolder, find_task: Callable[[RunFolder], Task], sandboxed: bool, say: Callable[[str], None]
) -> Verification:
    """`find_task` may raise `InputError`, which is then one of the differences."""
    record, comparison = folder.finished_record(), Comparison()
    damage = list(altered_files(folder, record))
    judged: dict[str, bytes] = {}
    try:
        run = read_run(folder, find_task(folder))
        task, damage = run.task, run.damage
        with scratch(scratch_folder()) as place:
            history = History.create(place / "history.git", folder.bundle())
            for phase, previous in zip(run.phases, record.starting_commits, strict=True):
                name, seal, given = phase.record.phase_id, phase.record.seal, phase.key.judge_input
                if faults := list(_history_faults(history, task, phase, previous)):
                    comparison.add(Comparison(faults), name)
                else:
                    if (subject := name_for(seal.tree, given)) not in judged:
                        say(f"judging {name}")
                        export, holds = partial(history.export, seal.commit), partial(history.holds, seal.commit)
                        hidden = [folder.path.resolve(), *task.hidden]
                        game = GameSource(export, sandboxed, place, hidden, history_holds=holds)
                        judged[subject] = task.judge.verdicts(run.scenario, game, given).encode()
                    comparison.add(task.judge.compare(phase.verdicts, judged[subject]), name)
            authoring = [] if damage else list(_authoring_faults(folder, run, history))
        comparison.differences += [*_result_faults(folder, run), *_other_files(folder, record.evidence)]
        comparison.differences += authoring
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


def _history_faults(history: History, task: Task, phase: StoredPhase, previous: str) -> Iterator[Difference]:
    seal = phase.record.seal
    if not history.find(seal.commit):
        yield Difference(subject="commit", recorded=seal.commit[:12], replayed="none in the bundle")
        return
    named = task.grader.handoff_commit(phase.reply)
    facts = {
        "tree": (seal.tree, history.tree_of(seal.commit)),
        "history-rewritten": ("history-rewritten" in seal.incidents, not history.descends(seal.commit, previous)),
        "handoffCommit": (seal.handoff_commit, history.find(named) if named and seal.handoff_commit else None),
    }
    for subject, (recorded, found) in facts.items():
        if recorded != found:
            yield Difference(subject=subject, recorded=str(recorded), replayed=str(found))


def _authoring_faults(folder: RunFolder, run: StoredRun, history: History) -> Iterator[Difference]:
    """The run's own version of the author draws the keys and the teammates' commits again. No wording is compared."""
    task = run.task
    bank = folder.load(BANK, task.bank) if task.bank else None
    author = task.author(run.scenario, bank, Variant(run.record.variant.text or ""))
    played, due = [phase.record.phase_id for phase in run.phases], [step.phase_id for step in author.steps()]
    if played != due:
        yield Difference(subject="the phases", recorded=", ".join(played), replayed=", ".join(due))
        return
    for index, phase in enumerate(run.phases):
        packet, start = author.packet(run.phases[:index]), phase.record.start
        last = run.phases[index - 1].record.seal.commit if index else run.record.first_commit
        recorded = start.unapplied if start else []
        if recorded != (unapplied := add_commits(history.git, last, packet.commits).unapplied):
            words = {"recorded": ", ".join(recorded) or "none", "replayed": ", ".join(unapplied) or "none"}
            yield Difference(phase=phase.record.phase_id, subject="the teammates' commits that cannot apply", **words)
        if phase.key != packet.stored_key(task.versions.authoring):
            found = "that the variant gives another"
            yield Difference(phase=phase.record.phase_id, subject=KEY, recorded="one key", replayed=found)


def _other_files(folder: RunFolder, evidence: Collection[str]) -> Iterator[Difference]:
    """A page or picture that was edited, and a file that was added among the benchmark's own."""
    views = folder.views()
    present = [f"{part}/{name}" for part in ("phases", CAPTURE) for name in files_in(folder.file(part))]
    for name in (PAGE, *(name for name in present if name not in evidence)):
        if (found := folder.digest_of(name)) and found != views.get(name):
            yield Difference(subject=name, recorded=views.get(name, "no such file")[:19], replayed=found[:19])


def _result_faults(folder: RunFolder, run: StoredRun) -> list[Difference]:
    # Another release may word a result differently. So wording is compared only if the file is not as it was written.
    edited = folder.views().get(RESULT) != folder.digest_of(RESULT)
    differences = result_differences(folder.file(RESULT), run.result, RESULT, exact=edited)
    return [] if run.damage else differences  # the damage itself changes the score, which would only repeat it
