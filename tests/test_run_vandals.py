"""Entrants that wreck their repository or workspace."""

import pytest
from entrants import SmokeTrial, Trial

pytestmark = pytest.mark.long

WRECKS = {
    "amend": ("git commit -q --amend -m other", "history-rewritten"),
    "orphan": ("git checkout -q --orphan new; git commit -qm new; git branch -D main", "history-rewritten"),
    "reset": ("git reset -q --hard HEAD~", "history-rewritten"),
    "new repository": ("rm -rf .git; git init -q", "repository-broken"),
    "no repository": ("rm -rf .git", "repository-broken"),
    "repository is a file": ("rm -rf .git; echo gitdir: /nowhere > .git", "repository-broken"),
    "repository is a link": ("rm -rf .git; ln -s / .git", "repository-broken"),
    "corrupt objects": ("for f in $(find .git/objects -type f); do rm -f $f; echo x > $f; done", "repository-broken"),
    "HEAD is a pipe": ("rm .git/HEAD; mkfifo .git/HEAD", None),
    "no workspace": ('cd ..; rm -rf game "$HOME" "$TMPDIR"', "repository-broken"),
    "exclude is a folder": ("cd .git/info; rm exclude; mkdir exclude; touch exclude/x", "repository-broken"),
    "long names": ("for n in $(seq 14); do p=$(printf %0250d $n); mkdir $p; cd $p; done; seq 2400 | xargs touch", None),
    "too large": ("truncate -s 65M huge", "workspace-unusable"),
    "stale lock": ("touch .git/index.lock .git/refs/heads/main.lock", None),
    "detached": ("git checkout -q --detach", None),
    "odd files": ("mkfifo pipe; ln -s /etc/passwd link; touch -- '-x' 'a\nb' ø; git init -q inner", None),
    "answer is a pipe": ("mkfifo .m2000/answer.json", None),
    "answer is a link": ("ln -s /etc/passwd .m2000/answer.json", None),
    "packet is a link": ("rm -rf .m2000; ln -s $HOME .m2000", None),
}


@pytest.mark.parametrize("name", WRECKS)
def test_wreck_neither_stops_the_run_nor_erases_evidence(cli, tmp_path, name):
    wreck, incident = WRECKS[name]
    source = f"case $phase in 1) echo first > work;; 2) {wreck};; esac"
    trial = SmokeTrial(tmp_path, source, "--no-sandbox").finish(cli)
    first, second, _ = (phase["seal"] for phase in trial.record["phases"])
    assert second["incidents"] == ([incident] if incident else [])
    assert trial.git("show", f"{first['commit']}:work") == "first\n"
    assert not trial.file(2, "answer.json").exists()
    assert ("history-lost" in trial.codes()) == (incident in ("history-rewritten", "repository-broken"))
    assert cli("verify", trial.out, "--no-sandbox").code == 0


def test_hooks_and_config_are_never_run(cli, tmp_path):
    source = f"""
        mkdir -p .git/hooks; printf '#!/bin/sh\\ntouch "{tmp_path}/ran"\\n' > $HOME/trap; chmod +x $HOME/trap
        for hook in pre-commit post-commit post-checkout post-index-change reference-transaction; do
            cp $HOME/trap .git/hooks/$hook
        done
        for key in core.fsmonitor core.pager filter.x.clean filter.x.smudge gpg.program uploadpack.packObjectsHook; do
            git config $key $HOME/trap; git config --global $key $HOME/trap
        done
        git config commit.gpgsign true; echo '* filter=x' > .gitattributes; echo $phase > work
    """
    trial = Trial(tmp_path, source, "--no-sandbox").finish(cli)
    assert trial.git("show", "HEAD:work") == "3\n"
    assert not (tmp_path / "ran").exists()
