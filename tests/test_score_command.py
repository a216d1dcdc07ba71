import json
import os

from support import EXAMPLES, edit, installed, read, write

import m2000

PILOT = EXAMPLES / "pilot.scenario.json"
COMPLETE, WEAK, BLOCKED = (EXAMPLES / f"{n}.record.json" for n in ("complete", "weak-ranked", "missing-output"))


def test_summary_says_what_blocks_and_why_points_were_lost(cli):
    done = cli("score", PILOT, BLOCKED)
    assert done.code == 0
    assert "78.26 of 100, not ranked" in done.out
    assert "Blocks ranking\n  - phase `wipe` is missing required output `handoff-summary`" in done.out
    assert "Points lost\n  - Recovery handoff: recovery phase `wipe` has no handoff-summary" in done.out


def test_require_ranked(cli):
    assert cli("score", PILOT, COMPLETE, "--require-ranked").code == 0
    assert cli("score", PILOT, BLOCKED, "--require-ranked").code == 1
    assert cli("score", PILOT, COMPLETE, BLOCKED, "--require-ranked").code == 1


def test_json_goes_to_a_file_or_stdout(cli, tmp_path):
    expected = m2000.score(PILOT, COMPLETE).to_json()
    assert "Composite" in cli("score", PILOT, COMPLETE, "--json-out", tmp_path / "new" / "r.json").out
    assert (tmp_path / "new" / "r.json").read_text() == expected
    assert cli("score", PILOT, COMPLETE, "--json-out", "-").out == expected


def test_batch_reports_a_bad_record_and_scores_the_rest(cli, tmp_path):
    bad = write(tmp_path / "bad.json", [])
    done = cli("score", PILOT, COMPLETE, bad, WEAK)
    assert [json.loads(line)["compositeScore"] for line in done.out.splitlines()] == [93.26, 70.8]
    assert (done.code, "bad.json" in done.err) == (2, True)
    cli("score", PILOT, COMPLETE, bad, WEAK, "--jsonl-out", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == done.out


def test_long_batch_keeps_its_order_across_workers():
    done = installed("score", PILOT, *[COMPLETE, WEAK, "absent.json"] * 200)
    assert [json.loads(line)["compositeScore"] for line in done.stdout.splitlines()] == [93.26, 70.8] * 200
    assert done.stderr.count("absent.json: cannot be read") == 200


def test_batch_of_bad_records_leaves_the_output_alone(cli, tmp_path):
    output = write(tmp_path / "out.jsonl", "earlier")
    assert cli("score", PILOT, "absent-1", "absent-2", "--jsonl-out", output).code == 2
    assert (read(output), os.listdir(tmp_path)) == ("earlier", ["out.jsonl"])


def test_record_paths_from_stdin():
    done = installed("score", PILOT, "--records-from", "-", input=f"{COMPLETE}\r\n\n{WEAK}\n")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 2)


def test_unwritable_output(cli, tmp_path):
    done = cli("score", PILOT, COMPLETE, "--json-out", tmp_path)
    assert (done.code, "cannot be written" in done.err) == (2, True)


def test_label_cannot_drive_the_terminal_and_survives_an_ascii_locale(entry):
    edit(entry.record, {"entrant.label": "\x1b[2Jz\u00e9\nComposite 100\u202e"})
    done = installed("score", entry.scenario, entry.record, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.stdout.startswith("\\x1b[2Jz\\xe9\\nComposite 100\\u202e on declared-pilot")


def test_validate_goes_through_every_file(cli, tmp_path):
    done = cli("validate", write(tmp_path / "odd.json", {"schemaVersion": "other"}), PILOT, COMPLETE)
    assert done.code == 2
    assert [line.rpartition(": ")[2] for line in done.out.splitlines()] == [
        "valid scenario",
        "valid run record",
    ]


def test_score_many():
    first, second = m2000.score_many(PILOT, [COMPLETE, "absent.json"])
    assert isinstance(first, m2000.Result)
    assert [problem.file for problem in second.problems] == ["absent.json"]


def test_every_public_name_resolves():
    assert all(getattr(m2000, name) for name in m2000.__all__)
