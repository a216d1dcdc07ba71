"""Scoring a long list of records into JSON Lines, on every core."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from m2000.declared.scorer import DeclaredScorer
from m2000.documents.problems import InputError

CHUNK = 128


class ResultLine(NamedTuple):
    json: bytes
    ranked: bool


def score_lines(scenario: str, records: Iterable[str]) -> Iterator[ResultLine | InputError]:
    """One value for each record, in order."""
    work, paths = partial(_score_chunk, DeclaredScorer(scenario)), iter(records)
    chunks = iter(lambda: list(islice(paths, CHUNK)), [])
    first = next(chunks, [])
    if len(first) < CHUNK:
        return iter(work(first))
    from m2000.system.pool import ordered_map

    return chain.from_iterable(ordered_map(work, chain([first], chunks)))


def _score_chunk(scorer: DeclaredScorer, records: list[str]) -> list[ResultLine | InputError]:
    return [
        outcome if isinstance(outcome, InputError) else ResultLine(outcome.model_dump_json().encode(), outcome.ranked)
        for outcome in map(scorer.attempt, records)
    ]
