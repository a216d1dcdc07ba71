"""What the scenarios of all tasks share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import ClassVar, cast

from pydantic import Field

from m2000.documents.base import Document, ScenarioId, Seconds, Text, Version
from m2000.documents.loader import D, load
from m2000.documents.scores.scorecard import Weights
from m2000.system.digests import file_digest


class ConductedScenario(Document):
    noun: ClassVar[str] = "checked scenario"

    schema_version: str
    scenario_id: ScenarioId
    scenario_version: Version
    title: Text
    contender: bool = Field(description="Whether its runs may get a rank on a leaderboard.")
    phase_seconds: Seconds
    scoring: Weights
    neutrality_rules: list[Text] = Field(default_factory=list)

    @property
    def attempts(self) -> int:
        """How many phases ask for work on the game."""
        return 1


@dataclass(frozen=True)
class BuiltIn:
    """A task's own scenarios by name, and unchanging copies of what its releases had built in."""

    files: Mapping[str, Path] = field(default_factory=dict)
    released: Sequence[Path] = ()

    def released_copy(self, content_digest: str) -> Path | None:
        """The released file with that digest. It holds exactly the bytes that the digest was made of."""
        return next((path for path in self.released if _digest_of(path) == content_digest), None)

    def is_impostor(self, scenario: ConductedScenario) -> bool:
        """Whether it bears a built-in scenario's name without being that scenario, or an earlier version of it."""
        if not (file := self.files.get(scenario.scenario_id)):
            return False
        own = load_built_in(file, type(scenario))
        differs = scenario != own and not self.released_copy(scenario.content_digest())
        return differs and scenario.scenario_version >= own.scenario_version


_digest_of = cache(file_digest)


def load_built_in(file: Path, model: type[D]) -> D:
    return cast(D, _load_once(file, model))


_load_once = cache(load)
