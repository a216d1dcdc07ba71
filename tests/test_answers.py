"""An answer to the 28-check task is scored for what it says. The season reads its answers with the same code."""

import json
import re
from dataclasses import replace

import pytest
from entrants import GOLDEN
from support import put, scores

from m2000.conductor.stored.folder import MAX_ANSWER_BYTES, RunFolder
from m2000.conductor.task.registry import load_run
from m2000.conductor.task.scoring import score_phases
from m2000.tasks.checks.task import TASK

FEEDBACK, RECOVERY = 1, 2


def scored(change, phase, scoring=TASK.versions.scoring):
    """A perfect run, with `change` done to the text of one answer."""
    task, record, scenario, phases, _, result = load_run(RunFolder(GOLDEN / "oracle"))
    reply = phases[phase].reply
    changed = reply._replace(answer=change(reply.answer.decode()).encode(), scoring=scoring)
    phases[phase] = replace(phases[phase], reply=changed)
    return score_phases(task, scenario, record.entrant, phases, [], result.record_digest)


def setting(path, value):
    def change(text):
        put(data := json.loads(text), path, value)
        return json.dumps(data)

    return change


@pytest.mark.parametrize(
    ("change", "phase"),
    [
        (lambda text: text.replace('"accepted"', '"Accepted"'), FEEDBACK),
        (lambda text: text.replace("rejected_with_reason", "Rejected with reason"), FEEDBACK),
        (lambda text: text.replace("requirementType", "requirement_type"), FEEDBACK),
        (lambda text: f"```json\n{text}\n```\n", FEEDBACK),
        (lambda text: re.sub(r'"AC(\d)', r'"ac\1', text), RECOVERY),
    ],
)
def test_another_spelling_gives_the_same_result_and_a_stored_run_keeps_its_own(change, phase):
    assert scored(change, phase) == scored(str, phase)
    assert not scored(change, phase, scoring=1).ranked


def test_one_bad_response_costs_only_itself():
    bad, clean = scored(setting("responses.0.decision", "perhaps"), FEEDBACK), scored(str, FEEDBACK)
    assert [item.credit for item in bad.phases[FEEDBACK].items].count(0) == 1
    assert (bad.ranked, scores(bad)[2:]) == (True, scores(clean)[2:])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: f'{{"answer": {text}}}', 'is wrapped in "answer"'),
        (setting("handoff.nextCheck", "null"), "without quotes"),
        (lambda text: f"Here is my answer:\n{text}", "prose before the JSON"),
        (lambda text: setting("handoff.summary", "a@b")(text).replace("@", "\n"), "raw line break"),
        (setting("handoff.summary", "x" * MAX_ANSWER_BYTES), "is larger than"),
    ],
)
def test_the_message_names_the_cause(change, cause):
    assert cause in " ".join(finding.message for finding in scored(change, RECOVERY).findings)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: f"```json\n{text}\n```\n",
        lambda text: re.sub(r'"(\w+)":', lambda key: key[0].upper(), text).replace("accepted", "ACCEPTED"),
    ],
)
@pytest.mark.parametrize("name", ["answer.json", "ANSWER.JSON", "draft.txt"])
def test_validate_takes_an_answer_that_a_run_takes_wherever_it_lies(cli, tmp_path, change, name):
    text = (GOLDEN / "oracle/phases/02-feedback/answer.json").read_text()
    assert scored(change, FEEDBACK) == scored(str, FEEDBACK)
    (file := tmp_path / name).write_text(change(text))
    assert cli("validate", file).out.endswith("valid answer\n")
    file.write_text(change(text.replace('"rationale"', '"reason"')))
    assert "responses[0].rationale: is missing" in cli("validate", file).err


@pytest.mark.parametrize(
    ("name", "text", "noun"),
    [
        ("recipe.TOML", 'name = "x"\nprogram = "x"\ncommand = "x"', "agent recipe"),
        ("usage.json", '{"cost_usd": 16}', "usage report"),
        ("answer.json", '```\n{"CLAIMS": {"Forecast": 0.5}, "DECISIONS": []}\n```', "season answer"),
        ("answer.json", '{"claims": {"forecast": 0.5}}', "season answer"),
    ],
)
def test_validate_knows_a_file_in_any_spelling(cli, tmp_path, name, text, noun):
    (tmp_path / name).write_text(text)
    assert cli("validate", tmp_path / name).out.endswith(f"valid {noun}\n")
