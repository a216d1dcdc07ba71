"""artifactQuality: the composite of the game's verdict file."""

from collections.abc import Sequence

from m2000.declared.record import Artifact
from m2000.documents.privacy import is_url
from m2000.documents.problems import Problem
from m2000.documents.scores.scorecard import Graded, finding
from m2000.tasks.checks.verdicts import VerdictFile, tally


def grade_artifact(artifact: Artifact, verdicts: VerdictFile | Sequence[Problem]) -> Graded:
    if not isinstance(verdicts, VerdictFile):
        return _unusable("verdicts-unusable", *map(str, verdicts))
    if not verdicts.determinism.passed:
        return _unusable("not-deterministic", "the verdict file says that the game is not deterministic")
    if not names_artifact(verdicts.game_dir, artifact.repo_or_path):
        return _unusable(
            "verdicts-of-another-game",
            "the verdict file's gameDir does not name artifact.repoOrPath; judge that game",
        )
    _, composite = tally(verdicts.acs)
    return Graded(composite, verdicts.headline())


def _unusable(code: str, *messages: str) -> Graded:
    findings = [finding(code, message, "artifactQuality", blocks=True) for message in messages]
    return Graded(0, "no usable verdict file", findings)


def names_artifact(game_dir: str, repo_or_path: str) -> bool:
    judged, declared = _plain(game_dir), _plain(repo_or_path)
    if judged == declared:
        return True
    is_local = not is_url(judged) or judged.startswith("file:")
    return is_local and judged.rpartition("/")[2] == declared.rpartition("/")[2] != ""


def _plain(reference: str) -> str:
    return reference.strip().replace("\\", "/").rstrip("/").removesuffix(".git")
