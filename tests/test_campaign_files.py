"""Validating, writing and freezing campaign files."""

import shutil

import jsonschema
import pytest
from campaigns import Experiment
from support import EXAMPLES, FLAGS, REFERENCE, ROOT, edit, needs_reference, read

from m2000.campaigns.planning.inputs import Inputs

OURS = EXAMPLES / "campaign" / "smoke.json"
ORIGINAL = REFERENCE / "reference-files/v2/examples/paired-private-pilot.campaign.json"

BREACHES = [
    *(
        (f"{place}.{flag}", False, f"{flag}: is false")
        for place, flags in {
            "freezeRules": ["freezeBeforeLiveResults", "noScorerMutationAfterLiveResults"],
            "controls": ["samePromptBudget", "sameFeedbackPackets"],
            "decisionRules": ["predeclared"],
            "visualTrack.blindReview": ["anonymized", "mappingSealedBeforeReview", "ownerTasteIsNotMechanicalScore"],
        }.items()
        for flag in flags
    ),
    ("freezeRules", ..., "freezeRules: is missing"),
    ("freezeRules.calibrationMutationPolicy", "Anything goes.", "what becomes calibration"),
    ("lanes.0.enabled", False, "lanes[0].enabled"),
    ("lanes.2.enabled", True, "lanes[2].enabled"),
    ("lanes.1", ..., "lack lane B"),
    ("lanes.1.laneId", "A", "already used"),
    ("lanes.1.forbiddenAdvantages", [], "may not have"),
    ("pairs", [], "List at least 1"),
    ("pairs.0.taskSeed", True, "whole number"),
    ("pairs.0.enabledLanes", ["A"], "enabledLanes"),
    ("pairs.0.enabledLanes", ["B", "B"], "lacks a lane"),
    ("visualTrack.fixedSeeds", [7, 7], "twice"),
    ("visualTrack.fixedSeeds", [False], "whole number"),
    *((f"visualTrack.requiredArtifacts.{index}", ..., "lacks") for index in (0, 2, 3, 4, 5)),
    *((f"bannedClaims.{index}", ..., "six themes") for index in range(6)),
]
SOURCES = [OURS, pytest.param(ORIGINAL, marks=needs_reference)]


@pytest.mark.parametrize("source", SOURCES, ids=["runnable", "described"])
def test_examples_are_valid_and_each_rule_is_enforced(cli, tmp_path, source):
    assert cli("validate", source).code == 0
    first = read(source)["pairs"][0]
    repeats = [(f"pairs.1.{field}", first[field], "already used") for field in ("pairId", "taskSeed")]
    private = [("scenario" if source == OURS else "pairs.0.scenario", p, "private") for p in ("/home/a/s", "../s")]
    for field, value, words in [*BREACHES, *repeats, *private]:
        done = cli("validate", edit(shutil.copyfile(source, tmp_path / "edited.json"), {field: value}))
        assert (done.code, words in done.err) == (2, True), (field, done.err)


def test_our_example_fits_its_schema_and_disables_lane_c():
    jsonschema.validate(read(OURS), read(ROOT / "schemas" / "campaign.schema.json"))
    assert {lane["laneId"]: lane["enabled"] for lane in read(OURS)["lanes"]} == {"A": True, "B": True, "C": False}


@needs_reference
def test_a_missing_reference_is_an_error_once_format_1_is_frozen(cli, tmp_path):
    assert "warning" in cli("validate", ORIGINAL).err
    assert cli("validate", edit(shutil.copyfile(ORIGINAL, tmp_path / "c.json"), {"status": "frozen"})).code == 2
    assert "is a described campaign" in cli("campaign", "freeze", ORIGINAL).err


def test_a_missing_reference_warns_in_a_draft_and_stops_a_freeze(cli, tmp_path):
    file = edit(shutil.copyfile(OURS, tmp_path / "c.json"), {"lanes.1.startingFiles": "nowhere"})
    draft, freeze = cli("validate", file), cli("campaign", "freeze", file)
    assert (draft.code, freeze.code) == (0, 2)
    assert all("lanes[1].startingFiles" in done.err for done in (draft, freeze))


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"controls.attemptCap": 2}, "below the scenario's 3"), ({"lanes.0.files": "."}, "one lane's own files")],
)
def test_freeze_refuses(cli, tmp_path, changes, words):
    assert words in cli("campaign", "freeze", edit(shutil.copyfile(OURS, tmp_path / "c.json"), changes)).err


def test_validating_and_freezing_start_no_entrant(cli, tmp_path):
    file = Experiment(tmp_path, changes={"lanes.0.entrant": f"touch {tmp_path}/ran"}).file
    assert "is not frozen" in cli("campaign", "run", file).err
    assert cli("validate", file).code == cli("campaign", "freeze", file).code == 0
    assert cli("validate", tmp_path / "trial.lock.json").code == 0
    assert not (tmp_path / "ran").exists()


def test_a_mistyped_command_uses_up_no_pair(cli, tmp_path):
    experiment = Experiment(tmp_path, changes={"lanes.1.entrant": f"sh {tmp_path}/mistyped.sh"})
    cli("campaign", "freeze", experiment.file)
    done = cli("campaign", "run", experiment.file, *FLAGS)
    assert (done.code, "lane B: starts" in done.err, experiment.out.exists()) == (2, True, False)


def test_init_anchors_scripts_draws_seeds_and_overwrites_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sh").touch()
    arguments = ["campaign", "init", "ab.json", "--baseline", "sh ./a.sh", "--candidate", "true", "--pairs", "3"]
    assert "can never be significant" in cli(*arguments).err
    assert read("ab.json")["lanes"][0]["entrant"] == "sh ${M2000_PRIVATE_1}/a.sh"
    assert Inputs.read(tmp_path / "ab.json").command("A") == f"sh {tmp_path}/a.sh"
    assert min(pair["taskSeed"] for pair in read("ab.json")["pairs"]) > 2**50
    assert "already exists" in cli(*arguments).err


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("artifact-quality", "mechanical"), ("Recovery handoff", "handoff"), ("mechanical", "mechanical"), ("fun", None)],
)
def test_the_primary_track_is_named_as_its_component_or_as_it_is_stored(cli, tmp_path, typed, stored):
    lanes = ["--baseline", "true", "--candidate", "true", "--no-visual"]
    done = cli("campaign", "init", tmp_path / "c.json", "--scenario", "smoke", "--primary", typed, *lanes)
    if stored:
        assert read(tmp_path / "c.json")["decisionRules"]["primaryTrack"] == stored
    else:
        assert (done.code, "Choose one of composite, workflow, artifact-quality" in done.err) == (2, True)
