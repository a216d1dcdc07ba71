"""What the entrant built is what is judged, or the entrant and the record are told what was left out."""

import pytest
from entrants import Trial

COMMIT = "git -c user.name=a -c user.email=a@a.invalid commit -qm work"


@pytest.mark.parametrize("adding", ["true", f"git add -A; {COMMIT}"], ids=["left", "added as a submodule"])
def test_a_repository_inside_the_workspace_is_committed_as_files(cli, tmp_path, adding):
    source = f"""
    [ $phase = 1 ] && {{
        for name in engine engine/deep; do git init -q $name; echo x > $name/game.py; done
        (cd engine; git add game.py; {COMMIT}); {adding}
    }}
    cat engine/game.py engine/deep/game.py"""
    trial = Trial(tmp_path, source).finish(cli)
    assert trial.git("ls-files").split() == ["engine/deep/game.py", "engine/game.py"]
    assert (trial.said(3), trial.codes()) == ("x\nx\n", set())


def test_only_cargos_target_folders_are_left_out(cli, tmp_path):
    source = """mkdir -p src/target game/target/debug game/target/other target/release src/__pycache__
    touch src/target/mod.rs game/target/debug/a game/target/other/b target/release/c src/__pycache__/d
    touch target/CACHEDIR.TAG game/target/CACHEDIR.TAG"""
    trial = Trial(tmp_path, source).finish(cli)
    assert (trial.git("ls-files").split(), trial.codes()) == (["src/target/mod.rs"], set())


def test_ignored_files_are_named_to_the_entrant_and_in_the_record(cli, tmp_path):
    source = "[ $phase = 1 ] && { echo '*.json' > .gitignore; mkdir target; touch rules.json target/game.py; }; true"
    trial = Trial(tmp_path, source).finish(cli)
    assert trial.record["phases"][0]["seal"]["leftOut"] == ["rules.json", "target/"]
    assert '- "rules.json"' in trial.file(2, "packet/prompt.md").read_text()
    assert "files-left-out" in trial.codes() and trial.result["ranked"]


def test_a_linked_worktree_lasts_as_long_as_its_context(cli, tmp_path):
    source = """[ $phase = 1 ] && git worktree add -q -b side ~/side
    [ $phase = 3 ] || git -C ~/side branch --show-current"""
    assert Trial(tmp_path, source).finish(cli).said(2) == "side\n"
