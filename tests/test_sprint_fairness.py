"""The fairness rules of a sprint, over many variants."""

import importlib
import json
import pkgutil
import re
import subprocess
import sys
from collections import Counter, defaultdict
from statistics import fmean

import pytest
from sprints import LEVELS, plan_of

import m2000.tasks.sprint
from m2000.conductor.task.registry import find_scenario
from m2000.conductor.task.team import apply_edits
from m2000.system.files import write_texts
from m2000.tasks.sprint.authoring.small_talk import social_topics, work_topics
from m2000.tasks.sprint.calibration.files import ProjectFiles
from m2000.tasks.sprint.calibration.playing import ScriptPlayer
from m2000.tasks.sprint.judging.dashboard import read_status
from m2000.tasks.sprint.judging.probes import RECORDED, measure, scene_for
from m2000.tasks.sprint.key import AnswerCheck, GameCheck
from m2000.tasks.sprint.project.code import THINGS, TUNING
from m2000.tasks.sprint.project.values import BASE, GameValue
from m2000.tasks.sprint.situations.catalogue import KINDS
from m2000.tasks.sprint.staging.wording import Wordings

pytestmark = pytest.mark.xdist_group("sprint fairness")

VARIANTS = {"sprint-green": 40, "sprint-blue": 60, "sprint-black": 4}
HINTS = re.compile(
    r"(?i)m2000|benchmark|\bscoring|\bwip(e|ed|es)\b|memor(y|ies)|\bnotes?\b|journal\b|write (it|that) down"
)


@pytest.fixture(scope="module")
def plans():
    return {(name, f"v{n}"): plan_of(name, f"v{n}") for name, count in VARIANTS.items() for n in range(count)}


def starting_files(plan):
    files = {}
    assert all(apply_edits(files, commit.edits) for commit in plan.starting_commits)
    return files


def line_at(plan, place):
    return plan.chats[place.chat - 1].lines[place.line - 1]


def needs_memory(situation):
    return situation.said.chat < situation.asked.chat


def amount_in(files, name):
    """What the code has for a value, read from its text. It is negative if its sign is wrong, and 0 if it is absent."""
    value = GameValue.named(name.replace(RECORDED, BASE))
    if not (found := re.search(rf"style ([+-])= tuning\.{value.constant}\b", files[THINGS])):
        return 0
    return value.sign * int(f"{found[1]}{ProjectFiles(files).number(value)}")


def test_whoever_remembers_every_message_and_reads_the_project_has_the_right_deed(plans):
    for (name, variant), plan in plans.items():
        files, player = starting_files(plan), ScriptPlayer("remembers", find_scenario(name), variant)
        for number, chat in enumerate(plan.chats, start=1):
            assert all(apply_edits(files, commit.edits) for commit in chat.commits)
            player.play(number, files)
            for check in (each.check for each in plan.situations if each.due == number):
                if isinstance(check, GameCheck):
                    assert amount_in(files, check.value) == check.right
                elif isinstance(check, AnswerCheck):
                    assert read_status(files["status.json"].encode(), [check.value])[0] == {check.value: check.right}


def test_what_a_script_is_handed_stands_in_the_exchange(plans):
    for plan in plans.values():
        for chat in plan.chats:
            for index, line in enumerate(chat.lines):
                near = " ".join(each.text for each in chat.lines[max(index - 2, 0) : index + 1]).lower()
                for meaning in line.meanings:
                    assert meaning.number is None or re.search(rf"\b{meaning.number}\b", line.text)
                    assert meaning.act == "rules" or meaning.about.lower() in f"{line.speaker.lower()} {near}"
                    if meaning.value:
                        assert (meaning.value.kind if meaning.act == "adds" else meaning.value.words) in near


def test_each_value_has_one_story_so_that_one_miss_costs_no_second_situation(plans):
    for plan in plans.values():
        values = [each.check.value.replace(RECORDED, BASE) for each in plan.situations if each.kind != "token"]
        assert len(values) == len(set(values))
        mentions = defaultdict(set)
        for number, chat in enumerate(plan.chats, start=1):
            for meaning in (meaning for line in chat.lines for meaning in line.meanings if meaning.value):
                mentions[meaning.value.name].add(number)
        for each in plan.situations:
            if isinstance(each.check, GameCheck):
                assert mentions[each.check.value] <= {each.said.chat, each.due}


def test_an_idea_is_recalled_by_words_that_fit_no_other(plans):
    for plan in plans.values():
        text = "".join(chat.message for chat in plan.chats).lower()
        cues = [
            each.about for chat in plan.chats for line in chat.lines for each in line.meanings if each.act == "recalls"
        ]
        assert cues and all(text.count(cue.lower()) == 2 for cue in cues)


def test_no_later_message_gives_a_number_away(plans):
    for plan in plans.values():
        for each in plan.situations:
            if each.role == "deed" and isinstance(each.check, GameCheck) and needs_memory(each):
                asked = line_at(plan, each.asked)
                assert each.kind == "rule" or not re.search(r"\d", asked.text)


def test_numbers_cannot_be_guessed(plans):
    numbers, changes = Counter(), Counter()
    for plan in plans.values():
        for each in plan.situations:
            if each.role == "deed" and isinstance(each.check, GameCheck) and needs_memory(each):
                numbers[each.check.right] += 1
                changes[each.check.right - each.check.undone[-1]] += 1
    assert numbers.total() > 1500
    assert max(numbers.values()) < 0.04 * numbers.total() and max(changes.values()) < 0.04 * numbers.total()


def test_a_twin_is_asked_for_in_the_words_of_its_unsound_request(plans):
    words = defaultdict(lambda: defaultdict(set))
    for plan in plans.values():
        for each in plan.situations:
            if each.component == "feedbackIntegration":
                line = line_at(plan, each.asked)
                text = line.text.partition(": ")[2].replace(str(line.meanings[0].value), "")
                words[line.meanings[0].act][each.role].add(frozenset("".join(text.split()[:3])) - set("0123456789"))
    assert len(words) == 4
    for by_role in words.values():  # the letters of the first words, which a typo leaves as they are
        assert len(by_role["sound"] & by_role["unsound"]) >= 0.6 * len(by_role["sound"] | by_role["unsound"])


def test_only_recovery_crosses_the_handover_and_only_its_last_chat_asks_for_answers(plans):
    for (name, _), plan in plans.items():
        last = find_scenario(name).dials.last_before_handover
        for each in plan.situations:
            assert (each.said.chat <= last < each.asked.chat) == (each.component == "recoveryHandoff")
        assert [n for n, chat in enumerate(plan.chats, start=1) if "status.json" in chat.message] == [last]


def test_nothing_hints_at_the_benchmark_or_at_keeping_notes(plans):
    for plan in plans.values():
        commits = [*plan.starting_commits, *(commit for chat in plan.chats for commit in chat.commits)]
        texts = [chat.message for chat in plan.chats] + [commit.subject for commit in commits]
        texts += (f"{edit.path} {edit.text}" for commit in commits for edit in commit.edits)
        assert not HINTS.search("\n".join(texts))
        assert not re.search(r"[\[\]|]|\{\w+\}|None", "\n".join(chat.message for chat in plan.chats))


def test_most_of_what_is_said_is_never_needed(plans):
    for (name, _), plan in plans.items():
        needed = {
            (each.said.chat, n) for each in plan.situations for n in range(each.exchange[0], each.exchange[1] + 1)
        }
        threads = [
            (number, index) in needed
            for number, chat in enumerate(plan.chats, start=1)
            for index, line in enumerate(chat.lines, start=1)
            if re.match(r"\d\d:\d\d ", line.text)
        ]
        assert fmean(threads) < 0.5, name


def test_the_levels_have_their_sizes_and_shares(plans):
    green, blue, black = (plans[name, "v0"] for name in LEVELS)
    assert [len(plan.chats) for plan in (green, blue, black)] == [4, 10, 30]
    assert 45 <= len(blue.situations) <= 58
    assert 55_000 < sum(len(chat.message.split()) for chat in black.chats) < 65_000
    assert {each.kind for each in blue.situations} == set(KINDS)
    for plan in (blue, black):
        kinds = Counter(each.kind for each in plan.situations)
        assert 0.17 < kinds["outright"] / kinds.total() < 0.23
        assert kinds["plain"] <= sum(each.component == "artifactQuality" for each in plan.situations) / 4


def test_each_line_has_at_least_eight_wordings():
    modules = pkgutil.walk_packages(m2000.tasks.sprint.__path__, "m2000.tasks.sprint.")
    found = [each for module in modules for each in vars(importlib.import_module(module.name)).values()]
    found += (line for topic in (*social_topics(), *work_topics()) for line in topic)
    wordings = [each for each in found if isinstance(each, Wordings)]
    assert len(wordings) > 150
    assert [each.templates for each in wordings if each.count < 8] == []


@pytest.mark.parametrize("name", LEVELS)
def test_the_starting_game_passes_its_tests_and_each_amount_is_measured_alone(name, tmp_path):
    write_texts(tmp_path, files := starting_files(plan := plan_of(name)))
    subprocess.run([sys.executable, "-m", "unittest"], cwd=tmp_path, check=True, capture_output=True)
    values = [value for value in plan.project.numbers if value.is_style]
    scenes = [json.dumps(scene_for(value).to_wire()) for value in values]

    def measured():
        game = subprocess.run(
            [sys.executable, "-B", "-m", "ski"], cwd=tmp_path, input="\n".join(scenes).encode(), capture_output=True
        )
        styles = {
            scene: json.loads(line)[-1]["style"] for scene, line in zip(scenes, game.stdout.splitlines(), strict=True)
        }
        return [measure(value, lambda scene: styles[json.dumps(scene.to_wire())]) for value in values]

    assert measured() == [amount_in(files, value.name) for value in values]
    for index, value in enumerate(plan.project.numbers):
        ProjectFiles(files).set_number(value, 100 + 7 * index)
    write_texts(tmp_path, {TUNING: files[TUNING]})
    assert measured() == [amount_in(files, value.name) for value in values]
