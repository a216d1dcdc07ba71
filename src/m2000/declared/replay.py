"""Replaying the game of a declared record. Only the manifest says how to start it: no command of the record is run."""

import os
import random
import re
from functools import partial
from pathlib import Path

from m2000.conductor.stored.verification import Verification
from m2000.conductor.workspace.history import History
from m2000.declared.record import RunRecord
from m2000.declared.scorer import gather, score_one
from m2000.documents.compare import Comparison, Difference
from m2000.documents.digests import digest
from m2000.documents.loader import load
from m2000.documents.parsing import read_bytes
from m2000.documents.problems import InputError, StrPath, bad_input
from m2000.documents.release import WRITER
from m2000.documents.text import quoted
from m2000.games.source import GameSource
from m2000.system.git import Git, GitError
from m2000.system.places import scratch_folder
from m2000.system.trees import scratch
from m2000.tasks.checks.commit_judge import ANY_GAME, judge_source
from m2000.tasks.checks.compare import compare_verdicts
from m2000.tasks.checks.judge.audit import draw_seeds
from m2000.tasks.checks.verdicts import VerdictFile

FETCH_SECONDS = 600.0


def verify_declared(scenario: StrPath, record_path: StrPath, repo: str, sandboxed: bool) -> Verification:
    score_one(scenario, record_path)
    record, comparison = load(record_path, RunRecord), Comparison()
    recorded = gather(record, os.fspath(record_path)).verdicts
    if not isinstance(recorded, VerdictFile):
        raise InputError(recorded)
    named = re.fullmatch(r"([0-9a-fA-F]{6,64})(?:\W.*)?", record.artifact.commit_or_digest.strip())
    if not named:
        message = f"is {quoted(record.artifact.commit_or_digest)}, which is no git commit"
        raise bad_input(
            record_path, message, "Give the commit's id, so that it can be replayed", "artifact.commitOrDigest"
        )
    with scratch(scratch_folder()) as place:
        try:
            source = Path(repo).absolute() if os.path.exists(repo) else repo
            sha256 = Git.create(place / "asking.git").uses_sha256(source, FETCH_SECONDS)
            history = History.create(place / "history.git", sha256=sha256)
            history.git.fetch(source, "+refs/*:refs/source/*", "+HEAD:refs/heads/main", seconds=FETCH_SECONDS)
            if commit := history.find(named[1]):
                game = GameSource(partial(history.export, commit), sandboxed, place)
                replayed = judge_source(ANY_GAME, game, draw_seeds(random.SystemRandom()))
        except GitError as error:
            raise bad_input(
                repo, f"cannot be fetched: {error}", "Name a git repository, by path or public URL"
            ) from None
    if not commit:
        comparison.differences.append(
            Difference(subject="commit", recorded=named[1], replayed="none in the repository")
        )
    else:
        comparison = compare_verdicts(recorded, replayed)
        for finding in replayed.audit.findings if replayed.audit else ():
            comparison.differences.append(
                Difference(subject="audit", recorded="a game", replayed=f"that {finding.message}")
            )
    return Verification(
        record_digest=digest(read_bytes(record_path)),
        agrees=not comparison.differences,
        assurance=None if comparison.differences else "declared",
        verifier=WRITER,
        sandboxed=sandboxed,
        commits_judged=int(bool(commit)),
        differences=comparison.differences,
        host_bound=comparison.host_bound,
        entrants_word=["feedbackIntegration", "recoveryHandoff", "stopCondition", "evidenceReplay"],
    )
