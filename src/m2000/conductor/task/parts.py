"""What the conductor needs from a task: an author, a judge and a grader. Methods with a body are optional."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from m2000.conductor.stored.folder import VERDICTS, RunFolder
from m2000.conductor.stored.record import FIRST_VERSIONS, CheckedRecord, PhaseRecord, StoredKey, Versions
from m2000.conductor.stored.result import ConductedResult
from m2000.conductor.task.answers import AnswerForm, AnswerProblems
from m2000.conductor.task.lessons import Lessons, lessons_by_component
from m2000.conductor.task.scenario import BuiltIn, ConductedScenario
from m2000.conductor.task.team import TeamCommit
from m2000.documents.base import Document
from m2000.documents.compare import Comparison, Difference, value_differences
from m2000.documents.parsing import parse
from m2000.documents.problems import StrPath
from m2000.documents.scores.findings import Finding
from m2000.documents.scores.scorecard import Graded
from m2000.games.build import GameFolder
from m2000.games.errors import BuildError
from m2000.games.source import GameSource
from m2000.games.variant import Variant
from m2000.visual.playthrough import Play

PROMPT = "prompt.md"
PHASE_FILE = "phase.json"
SHOWN = f"packet/{PHASE_FILE}"


class Step(NamedTuple):
    """A phase in its place in one run."""

    phase_id: str
    wipes: bool = False
    seconds: float | None = None


class Packet(NamedTuple):
    """The files that the entrant finds in `.m2000/`, and the two JSON values that it must not see.

    The `key` holds the right answers, as ids and numbers and never as sentences. `judge_input` is all that a verdict
    depends on beside the scenario and the commit. A key that is a document is stored without its default values, so
    that a new optional field changes no stored key.
    """

    files: Mapping[str, str]
    key: Any = None
    judge_input: Any = None
    commits: Sequence[TeamCommit] = ()
    """What teammates commit before a chat."""

    def stored_key(self, authoring: int) -> StoredKey:
        key = self.key.model_dump(mode="json", exclude_defaults=True) if isinstance(self.key, Document) else self.key
        key, judge_input = json.loads(json.dumps([key, self.judge_input]))
        return StoredKey(authoring=authoring, key=key, judge_input=judge_input)


class Reply(NamedTuple):
    """`shown` is the packet's phase.json. `scoring` is the version of the rules that the run began under."""

    shown: bytes | None
    answer: bytes | None
    scoring: int


@dataclass(frozen=True)
class StoredPhase:
    """A finished phase as its files have it."""

    record: PhaseRecord
    key: StoredKey
    reply: Reply
    verdicts: bytes

    def with_answer(self, answer: object) -> "StoredPhase":
        return replace(self, reply=self.reply._replace(answer=json.dumps(answer).encode()))


class Author(Protocol):
    """Writes the phases of one run. It is never asked about a run that is being scored."""

    def steps(self) -> Sequence[Step]: ...

    def packet(self, past: Sequence[StoredPhase]) -> Packet:
        """The packet of the phase that follows `past`. It must hold a prompt.md."""

    def starting_files(self) -> Mapping[str, str]:
        return {}

    def starting_commits(self) -> Sequence[TeamCommit]:
        """The history that the project has before the first chat."""
        return ()

    def used_bank(self, past: Sequence[StoredPhase]) -> Document | None:
        """The part of the item bank that a finished run reveals."""
        return None


class Judge(Protocol):
    def verdicts(self, scenario: Any, game: GameSource, judge_input: Any) -> str:
        """The text of the verdict file. A game that fails gets verdicts too."""

    def compare(self, recorded: bytes, replayed: bytes) -> Comparison:
        return Comparison(list(value_differences(parse(recorded, VERDICTS)[0], json.loads(replayed), "verdicts")))


class Grades(NamedTuple):
    """`components` are the five in order. `details` are the fields that the task's result has of its own."""

    components: Sequence[Graded]
    findings: Sequence[Finding] = ()
    details: Mapping[str, object] = {}


class Trajectory(NamedTuple):
    """How steadily a run went. A setback is a phase that was a wasted attempt, a regression or both."""

    wasted_attempts: int = 0
    regressions: int = 0
    setbacks: int = 0


class Grader(Protocol):
    def grades(self, scenario: Any, phases: Sequence[StoredPhase]) -> Grades:
        """Raises `InputError` if the files do not fit together."""

    def damage(self, phase: StoredPhase) -> Iterable[Difference]:
        """What is wrong with files that can still be graded."""
        return ()

    def answer_problems(self, reply: Reply, file: str) -> AnswerProblems:
        return AnswerProblems()

    def handoff_commit(self, reply: Reply) -> str | None:
        """The commit that the answer names, for the conductor to look up."""
        return None

    def trajectory(self, result: Mapping[str, Any]) -> Trajectory:
        """How steadily the run went, for a campaign's trajectory track.

        `result` is stored JSON, which any release may have written.
        """
        return Trajectory()

    def curve(self, result: Mapping[str, Any]) -> Sequence[float]:
        """How good the game was after each phase, from 0 to 100."""
        return ()

    def conditions(self, record: CheckedRecord, result: Mapping[str, Any]) -> Mapping[str, object]:
        """What must be equal in the runs of a pair, by the words that name it."""
        return {}

    def dropped(self, result: Mapping[str, Any]) -> Collection[str]:
        """The ids of what could not be put to this entrant. No lane of its pair is compared on those."""
        return ()

    def scores_without(self, result: Mapping[str, Any], dropped: Collection[str]) -> Sequence[float]:
        """The five scores, as if what is `dropped` had not been asked."""
        return [part["score"] for part in result["components"].values()]

    def lessons(self, result: Mapping[str, Any], weights: Sequence[float], dropped: Collection[str] = ()) -> Lessons:
        """The patterns in what the run lost, for its operator."""
        return lessons_by_component(result, weights)


class Presenter:
    """What people are shown of a task's runs. No score depends on it."""

    def progress(self, scenario: Any, phases: Sequence[StoredPhase]) -> Sequence[str]:
        """A few words each on the phase that has just been judged."""
        return ()

    def summary(self, result: Any) -> Sequence[str]:
        """Lines for the terminal, below the scores."""
        return ()

    def phase_figures(self, result: Any) -> Sequence[Mapping[str, object]]:
        """For each phase, the task's own columns of an export."""
        return ()

    def page(self, scenario: Any, phases: Sequence[StoredPhase], result: Any) -> tuple[Path, dict[str, object]] | None:
        """A template that extends the run's page, and its values."""
        return None

    def player(self, scenario: Any, game: GameFolder) -> Play:
        """Build the game for a capture. `scenario` is None for a game outside any run."""
        raise BuildError("this task's games have no pictures")


class OldKey(Protocol):
    def __call__(self, scenario: bytes, variant: str, number: int, shown: bytes, previous: bytes | None) -> StoredKey:
        """The key of a phase whose release stored none. `previous` holds the verdicts of the phase before."""


NewAuthor = Callable[[Any, Any, Variant], Author]
"""It is given the scenario, the item bank or None, and the variant."""


@dataclass(frozen=True)
class EarlierVersions:
    """The parts that a task had before, by their version numbers. Stored runs need them for ever."""

    authoring: Mapping[int, NewAuthor] = field(default_factory=dict)
    judging: Mapping[int, Judge] = field(default_factory=dict)
    scoring: Mapping[int, Grader] = field(default_factory=dict)


class CalibrationTable(NamedTuple):
    text: str
    json: str
    meets_targets: bool


class Calibration(Protocol):
    """Scripted entrants, which show that only real work earns points."""

    def table(
        self, scenario: Any, bank: Any, variants: Sequence[str], sandboxed: bool, progress: Callable[[str, str], None]
    ) -> CalibrationTable: ...

    def runs(
        self, scenario: Any, scripts: Sequence[str], out: Path, sandboxed: bool, say: Callable[[str], None]
    ) -> Iterable[RunFolder]:
        """Conduct a whole run of each script. Without `scripts`, of all that there are."""


@dataclass(frozen=True)
class Task:
    """A kind of work. `author`, `judge` and `grader` are those of its `versions`."""

    scenario: type[ConductedScenario]
    author: NewAuthor
    judge: Judge
    grader: Grader
    presenter: Presenter = field(default_factory=Presenter)
    result: type[ConductedResult] = ConductedResult
    versions: Versions = FIRST_VERSIONS
    earlier: EarlierVersions = field(default_factory=EarlierVersions)
    needs: Callable[[Any], Sequence[str]] = lambda scenario: ()
    """The programs without which no game of a scenario can be judged."""
    built_in: BuiltIn = field(default_factory=BuiltIn)
    manifest: type[Document] = Document
    bank: type[Document] | None = None
    find_bank: Callable[[StrPath | None], Document | None] = lambda path: None
    old_key: OldKey | None = None
    judge_command: str = "m2000 verify ."
    """What a record tells its readers to run, to judge the game."""
    hidden: Sequence[Path] = ()
    """What the sandbox must hide from this task's entrants and games."""
    documents: Mapping[str, type[Document]] = field(default_factory=dict)
    """Its own kinds of document, by the names that `m2000 schema` takes."""
    phase_file: type[Document] | None = None
    answer_form: AnswerForm[Any] | None = None
    calibration: str | None = None
    """The name of a module that is a `Calibration`."""
    in_chats: bool = False
    """Whether each phase is a new chat on one machine. The entrant then gets its prompt, and no other file."""
    reviewed_blind: bool = False
    """Whether its campaigns compare the games first, and capture them for a blind review, unless told otherwise."""

    def __post_init__(self) -> None:
        for part, number in self.versions:
            if lost := sorted(set(range(1, number)) - getattr(self.earlier, part).keys()):
                raise ValueError(f"stored runs need version {lost[0]} of the {part}; keep it in the task's `earlier`")

    def knows(self, versions: Versions) -> bool:
        return all(number <= getattr(self.versions, part) for part, number in versions)

    def at(self, versions: Versions) -> "Task":
        """The task as it was under `versions`, which it must know."""

        def part(name: str, latest: Any) -> Any:
            number = getattr(versions, name)
            return latest if number == getattr(self.versions, name) else getattr(self.earlier, name)[number]

        return replace(
            self,
            author=part("authoring", self.author),
            judge=part("judging", self.judge),
            grader=part("scoring", self.grader),
            versions=versions,
        )
