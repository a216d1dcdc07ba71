"""Each part of a task's behaviour has a version number, and each number stands for one fingerprint.

Every version that a task keeps is tried. When a test here fails, the behaviour changed. Undo that; or raise the number
in the task's `task.py`, keep the old behaviour in its `earlier`, and add a line. Never edit a line: stored runs have
these numbers.
"""

import json
from dataclasses import replace
from functools import cache, partial
from itertools import product

import pytest
from entrants import GOLDEN
from scripts import SplicingJudge, played_once
from seasons import scripted_season, small_season
from support import ROOT, read, scores

from m2000.conductor.scripted import scripted
from m2000.conductor.stored.folder import RunFolder
from m2000.conductor.task.parts import Reply
from m2000.conductor.task.registry import built_in_files, find_scenario, load_run
from m2000.conductor.task.scoring import score_phases
from m2000.conductor.workspace.history import History
from m2000.documents.digests import digest, name_for
from m2000.documents.loader import load
from m2000.games.source import GameSource
from m2000.games.variant import Variant
from m2000.system.files import write_texts
from m2000.tasks.checks.bank import Bank
from m2000.tasks.checks.calibration.blind import BLIND
from m2000.tasks.checks.calibration.practice_game import FAULTS
from m2000.tasks.checks.calibration.scripts import SCRIPTS, weakly
from m2000.tasks.checks.calibration.table import Calibrator
from m2000.tasks.checks.library import built_in
from m2000.tasks.checks.protocol.catalogue import CHECKS
from m2000.tasks.checks.task import TASK as CHECKS_TASK
from m2000.tasks.season.authoring.plan import season_plan
from m2000.tasks.season.calibration.entrants import game_files
from m2000.tasks.season.task import TASK as SEASON_TASK
from m2000.tasks.sprint.task import TASK as SPRINT_TASK

FINGERPRINTS = {
    ("checks", "authoring", 1): "8f19915205162c41",
    ("checks", "judging", 1): "1eae820d62a80673",
    ("checks", "scoring", 1): "2746036ce93e4173",
    ("checks", "scoring", 2): "12ab30b341bfaa89",
    ("season", "authoring", 1): "3747069996ef4851",
    ("season", "judging", 1): "799c3e7dcf372d31",
    ("season", "judging", 2): "6c524568c13006b0",
    ("season", "scoring", 1): "9c07db7fc9876cd1",
    ("sprint", "authoring", 1): "0280020c0d7decda",
    ("sprint", "judging", 1): "a688fac703e2f0ff",
    ("sprint", "scoring", 1): "8d06796137899f46",
}
BUILT_IN_SCENARIOS = {
    ("pilot", 1): "50488286fd7d8d18",
    ("practice", 1): "bb3d2790d4de739e",
    ("season-black", 1): "8015d086ac4cb569",
    ("season-blue", 1): "922c07389b7f277b",
    ("season-green", 1): "f1f25543f5504296",
    ("smoke", 1): "4d40d57f5218ebab",
    ("sprint-black", 1): "a7c6d6a2bad60ad0",
    ("sprint-blue", 1): "847fbbaebb417197",
    ("sprint-green", 1): "7d6ce2b6698beed5",
}


PLAYED_SPRINT = ROOT / "tests/recordings/sprint.tar.xz"
TASKS = {"checks": CHECKS_TASK, "season": SEASON_TASK, "sprint": SPRINT_TASK}


def every_version(name, part):
    """Runs the test with the task at each version of that part, and holds what it returns against the fingerprint."""
    latest = TASKS[name].versions

    def decorate(facts_of):
        @pytest.mark.parametrize("number", range(1, getattr(latest, part) + 1))
        def test(number, tmp_path):
            task = TASKS[name].at(latest.model_copy(update={part: number}))
            assert name_for(facts_of(task, tmp_path))[:16] == FINGERPRINTS.get((name, part, number))

        return test

    return decorate


def test_every_fingerprint_is_of_a_version_that_is_kept():
    assert all(number <= getattr(TASKS[name].versions, part) for name, part, number in FINGERPRINTS)


@cache
def first_calibrator(author=CHECKS_TASK.author):
    """With the first release's bank, so that adding a wording changes nothing."""
    bank = load(CHECKS_TASK.built_in.released_copy(read(GOLDEN / "oracle/record.json")["bankDigest"]), Bank)
    return Calibrator(
        built_in("practice"), bank, SplicingJudge(), sandboxed=False, task=replace(CHECKS_TASK, author=author)
    )


@every_version("checks", "authoring")
def test_authoring_of_the_checks(task, folder):
    phases = [phase for variant in "abc" for phase in first_calibrator(task.author).phases(weakly, variant)]
    return [
        [stored.record.phase_id, stored.key.key, stored.key.judge_input, sorted(view.files), view.phase.goal]
        + [item.checks for item in view.phase.items]
        for view, _, stored in phases
    ]


@every_version("checks", "judging")
def test_judging_of_the_checks(task, folder):
    assert task.judge is CHECKS_TASK.judge, "an earlier judge needs a way into this test"
    steady = [fault for fault, (check, _) in FAULTS.items() if not CHECKS[check].timed]
    verdicts = [played_once(FAULTS[fault][0], *faults) for fault in steady for faults in ([], [fault])]
    rules = [
        (c.seed, c.given, c.needs, c.passes, c.skip, c.precision, c.performance, c.polish) for c in CHECKS.values()
    ]
    return [rules, [(v.outcome, v.breakdown.model_dump()) for v in verdicts]]


@every_version("checks", "scoring")
def test_scoring_of_the_checks(task, folder):
    """The versions differ on answers that are not clean, so each script also answers in upper case."""
    scripts, calibrator = {**SCRIPTS, **{name: family[0] for name, family in BLIND.items()}}, first_calibrator()
    results = []
    for (name, script), variant, spelling in product(scripts.items(), "abc", (b'"accepted"', b'"ACCEPTED"')):
        phases = []
        for view, faults, stored in calibrator.phases(script.develop, variant):
            answer = json.dumps(script.answer(view, faults)).encode().replace(b'"accepted"', spelling)
            phases.append(replace(stored, reply=Reply(stored.reply.shown, answer, task.versions.scoring)))
        results.append(score_phases(task, calibrator.scenario, scripted(name), phases, [], digest(variant)))
    return [(scores(result), result.composite_score, result.ranked) for result in results]


@every_version("season", "authoring")
def test_authoring_of_the_season(task, folder):
    """The whole keys of a published run. The wording of messages may change, so it is left out."""
    run = published_season()
    author = task.author(run.scenario, None, Variant(run.record.variant.text))
    packets = [author.packet(run.phases[:index]) for index in range(len(run.phases))]
    evidence = [packet.files[f"inputs/{name}.jsonl"] for packet in packets for name in ("recordings", "replies")]
    keys = [packet.stored_key(task.versions.authoring) for packet in packets]
    if task.versions.authoring == run.record.versions.authoring:
        assert keys == [phase.key for phase in run.phases]
    return [[key.model_dump_json() for key in keys], evidence]


@every_version("season", "judging")
def test_judging_of_the_season(task, folder):
    """The versions differ in their limits of time, and in what they make of blank lines."""
    phases = scripted_season("oracle")[0]
    files = game_files(season_plan(small_season().dials.model_dump_json(), Variant("a")).release(1).rules)
    blank = 'print("\\n" * ("50" in line), end="")\n        print('
    games = [files, files | {"game/__main__.py": files["game/__main__.py"].replace("print(", blank)}]
    sources = [GameSource(partial(write_texts, files=game), False, folder) for game in games]
    plays = [*((sources[0], phase) for phase in phases), (sources[1], phases[0])]
    verdicts = [task.judge.verdicts(small_season(), source, phase.key.judge_input) for source, phase in plays]
    return [json.loads(each)["outcomes"] for each in verdicts]


@every_version("season", "scoring")
def test_scoring_of_the_season(task, folder):
    """Stored runs, so that neither the generator nor a script plays a part."""
    runs = [load_run(RunFolder.at(ROOT / "tests/recordings/amnesiac.tar.xz")), published_season()]
    results = [score_phases(task, run.scenario, run.record.entrant, run.phases, [], digest("")) for run in runs]
    return [(scores(result), result.composite_score, result.ranked) for result in results]


@every_version("sprint", "authoring")
def test_authoring_of_the_sprint(task, folder):
    """The keys, and what teammates change. The wording of messages and subjects may change, so it is left out."""
    facts = []
    for name in ("sprint-green", "sprint-blue", "sprint-black"):
        author = task.author(find_scenario(name), None, Variant("a"))
        for index, step in enumerate(author.steps()):
            packet = author.packet([None] * index)
            commits = [(commit.id, commit.edits) for commit in packet.commits]
            facts.append([step, packet.stored_key(task.versions.authoring).model_dump_json(), commits])
    return facts


@every_version("sprint", "judging")
def test_judging_of_the_sprint(task, folder):
    """The commits of a model's run."""
    run = played_sprint()
    history = History.create(folder / "history.git", RunFolder.at(PLAYED_SPRINT).bundle())
    verdicts = []
    for phase in run.phases:
        export, holds = (partial(each, phase.record.seal.commit) for each in (history.export, history.holds))
        game = GameSource(export, False, folder, history_holds=holds)
        verdicts.append(json.loads(task.judge.verdicts(run.scenario, game, phase.key.judge_input)))
    return [[each[name] for name in ("numbers", "answers", "hasToken")] for each in verdicts]


@every_version("sprint", "scoring")
def test_scoring_of_the_sprint(task, folder):
    """A model's run, and the same with the verdicts of each chat put off by one."""
    run = played_sprint()
    late = [replace(phase, verdicts=run.phases[index - 1].verdicts) for index, phase in enumerate(run.phases)]
    results = [
        score_phases(task, run.scenario, run.record.entrant, each, [], digest("")) for each in (run.phases, late)
    ]
    return [(scores(result), result.ranked, [mark.outcome for mark in result.situations]) for result in results]


def played_sprint():
    return load_run(RunFolder.at(PLAYED_SPRINT))


def published_season():
    return load_run(RunFolder.at(ROOT / "results/agents-md/runs/pair-1/A"))


@pytest.mark.parametrize("name", built_in_files())
def test_a_built_in_scenario_changes_only_with_its_version(name):
    scenario = find_scenario(name)
    assert scenario.content_digest()[7:23] == BUILT_IN_SCENARIOS[name, scenario.scenario_version]
