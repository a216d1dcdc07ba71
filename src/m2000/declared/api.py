"""The public scoring functions."""

from collections.abc import Iterable, Iterator

from m2000.declared.scorer import DeclaredScorer, score_one
from m2000.documents.problems import InputError, StrPath
from m2000.documents.scores.result import Result


def score(scenario: StrPath, record: StrPath) -> Result:
    """Score the record file against the scenario file. Raises `InputError` for bad input."""
    return score_one(scenario, record).result()


def score_many(scenario: StrPath, records: Iterable[StrPath]) -> Iterator[Result | InputError]:
    """One value for each record, lazily and in order: its result, or the error that kept it from one.

    A bad scenario raises `InputError` at once.
    """
    return map(DeclaredScorer(scenario).attempt, records)
