"""Scoring a long list of records into JSON Lines, on every core."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from m2000.contracts.problems import InputError
from m2000.results.declared import DeclaredScorer

CHUNK = 128


class Line(NamedTuple):
    json: bytes
    ranked: bool


def score_lines(scenario: str, records: Iterable[str]) -> Iterator[Line | InputError]:
    """One value for each record, in order."""
    work, paths = partial(_score_chunk, DeclaredScorer(scenario)), iter(records)
    chunks = iter(lambda: list(islice(paths, CHUNK)), [])
    first = next(chunks, [])
    if len(first) < CHUNK:
        return iter(work(first))
    from m2000.system.pool import ordered_map

    return chain.from_iterable(ordered_map(work, chain([first], chunks)))


def _score_chunk(scorer: DeclaredScorer, records: list[str]) -> list[Line | InputError]:
    return [
        outcome if isinstance(outcome, InputError) else Line(outcome.model_dump_json().encode(), outcome.ranked)
        for outcome in map(scorer.attempt, records)
    ]
