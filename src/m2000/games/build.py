"""From a manifest to the command that starts the game, building it first if it says `cargo run`."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from m2000.documents.text import printable, shorten
from m2000.games.cargo import configured_paths, crates_folder, manifest_path, require_registry
from m2000.games.errors import BuildError
from m2000.games.manifest import Driver
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside, require_space
from m2000.system.locks import locked
from m2000.system.processes import Finished, Launch, exit_words, run_bounded
from m2000.system.sandbox.bubblewrap import BUILD, confine_game, games_can_see
from m2000.system.scrub import Scrubber

BUILD_SECONDS = 600.0

# Given this runner, `cargo run` builds as usual and then prints what it would have started. That leaves the
# choice of package, binary, profile and arguments to cargo.
_MARK = "m2000-built"
_RUNNER = ["sh", "-c", f'printf "%s\\0" {_MARK} "$CARGO_MANIFEST_DIR" "$@"', "sh"]
_PRINT_ONLY = ["--config", f'target."cfg(all())".runner={json.dumps(_RUNNER)}', "--color", "never"]
_NETWORK_SETTINGS = ("_PROXY", "SSL_CERT_FILE", "CARGO_HTTP_CAINFO")


@dataclass(frozen=True)
class GameFolder:
    """Where a game is built and played. In the sandbox, only the build may write to `folder`."""

    folder: Path
    env: Mapping[str, str]
    sandboxed: bool
    hidden: Sequence[Path] = ()
    compilers: set[str] = field(default_factory=set)
    """The versions that built it."""

    def playing(self, argv: Sequence[str], bare: bool = False, **env: str) -> Launch:
        launch = Launch(argv, self.folder, {**self.env, **env})
        return confine_game(launch, [self.folder], hidden=self.hidden, bare=bare) if self.sandboxed else launch

    def building(self, argv: Sequence[str], **env: str) -> Launch:
        """A command that may write to the folder, and use the crates that were fetched."""
        if not self.sandboxed:
            return Launch(argv, self.folder, {**self.env, **env})
        env = {**self.env, **env, "CARGO_HOME": str(crates := crates_folder()), "CARGO_NET_OFFLINE": "true"}
        readable = [crates, *configured_paths()]
        return confine_game(Launch(argv, self.folder, env), readable, [self.folder], BUILD, hidden=self.hidden)


def cargo_run_at(driver: Driver) -> int | None:
    """The position of `run` among the arguments, if the command is `cargo run`."""
    if os.path.basename(driver.command) != "cargo":
        return None
    own = driver.args[: driver.args.index("--")] if "--" in driver.args else driver.args
    return next((index for index, word in enumerate(own) if word in ("run", "r")), None)


def prepare(game: GameFolder, driver: Driver, seconds: float = BUILD_SECONDS, own_binary: bool = False) -> Launch:
    """Build the game, and say how to start it.

    With `own_binary`, it must be a file that this build made in `target/`, and it gets no other programs.
    """
    position = cargo_run_at(driver)
    if position is None:
        require_visible(driver.command, game)
        return game.playing([driver.command, *driver.args])
    argv = [driver.command, *driver.args[:position], *_PRINT_ONLY, *driver.args[position:]]
    built = run_build(game, argv, seconds, **{"CARGO_TARGET_DIR": str(game.folder / "target")} if own_binary else {})
    mark, *printed = os.fsdecode(built.stdout).split("\0")[:-1] or [""]
    if mark != _MARK or len(printed) < 2:
        raise BuildError("cargo did not say which binary it built; remove `runner` from the cargo configuration")
    package, binary, *arguments = printed
    if own_binary and not is_inside(game.folder / binary, game.folder / "target"):
        raise BuildError(
            "the binary is not in target/; remove `runner` and `--target-dir` from the cargo configuration"
        )
    return game.playing([str(game.folder / binary), *arguments], bare=own_binary, CARGO_MANIFEST_DIR=package)


def run_build(game: GameFolder, argv: Sequence[str], seconds: float = BUILD_SECONDS, **env: str) -> Finished:
    """Raises `BuildError` if the command fails."""
    words = re.findall(r"[\w./+-]+", " ".join(argv))
    if {"cargo", "rustc"} & set(map(os.path.basename, words)):
        game.compilers.add(rust_version(game))
    if (built := _build(game, game.building(argv, **env), manifest_path(argv), seconds)).status != 0:
        require_space(game.folder)
        for word in words if built.status == 127 or b"No such file" in built.stderr else ():
            require_visible(word, game)
        raise BuildError(_failure(built, seconds))
    return built


def require_visible(program: str, game: GameFolder) -> None:
    """The entrant could use every program on the PATH, so one that the game's sandbox lacks is not its failure."""
    if game.sandboxed and "/" not in program:
        found = [Path(path) for folder in os.get_exec_path(game.env) if (path := shutil.which(program, path=folder))]
        if found and not any(map(games_can_see, found)):
            remedy = f"set M2000_TOOLCHAINS={shlex.quote(str(found[0].parent.parent))}"
            raise BenchmarkFault(f"the game needs {found[0]}, which lies outside its sandbox; {remedy}")


def rust_version(game: GameFolder) -> str:
    """The version of the compiler that the game would get.

    Raises `BenchmarkFault` if this machine cannot give it one.
    """
    for program in ("cargo", "rustc"):
        if not shutil.which(program, path=game.env.get("PATH")):
            raise BenchmarkFault(f"{program} is not installed, and this game needs it")
        require_visible(program, game)
    done = run_bounded(game.building(["rustc", "--version"], RUSTUP_AUTO_INSTALL="0"), 60, keep=4000)
    if done.status == 0:
        return printable(done.stdout.decode(errors="replace").strip())[:100]
    words = shorten(" ".join(done.stderr.decode(errors="replace").split()), 300)
    asked = [path for path in game.folder.glob("rust-toolchain*") if path.is_file()]
    if asked and re.search("pars|invalid|empty|relative path", words):
        raise BuildError(f"{asked[0].name} is malformed: {words}")
    if asked:
        remedy = "install that toolchain with rustup, or name another in RUSTUP_TOOLCHAIN"
        raise BenchmarkFault(f"the game's {asked[0].name} asks for a Rust that is absent ({words}); {remedy}")
    raise BenchmarkFault(f"rustc does not start ({words}); see `m2000 doctor`")


def _build(game: GameFolder, launch: Launch, manifest: str, seconds: float) -> Finished:
    def run(launch: Launch) -> Finished:
        return run_bounded(launch, seconds, keep=65536)

    try:
        built = run(launch)
    except (FileNotFoundError, PermissionError) as error:
        raise BuildError(f"cannot start `{launch.argv[0]}`: {error.strerror}") from None
    if built.status and not game.sandboxed and b"failed to get `" in built.stderr:
        require_registry(built.stderr)
    if not game.sandboxed or not built.status or b"offline" not in built.stderr:
        return built
    with locked(crates := crates_folder()):
        fetched = run(_fetching(game, crates, manifest))
    if fetched.status is None:
        raise BenchmarkFault(f"the game needs crates, and they did not arrive within {seconds:g} s")
    if fetched.status:
        require_registry(fetched.stderr)
    return fetched if fetched.status else run(launch)


def _fetching(game: GameFolder, crates: Path, manifest: str) -> Launch:
    """`cargo fetch` runs none of the game's code. It starts outside the game, so that the game cannot configure it."""
    settings = {name: value for name, value in os.environ.items() if name.upper().endswith(_NETWORK_SETTINGS)}
    certificates = [Path(value) for value in settings.values() if os.path.isabs(value) and os.path.isfile(value)]
    argv = ["cargo", "fetch", "--color", "never", "--manifest-path", str(game.folder / manifest)]
    launch = Launch(argv, Path("/tmp"), {**game.env, **settings, "CARGO_HOME": str(crates)})
    readable = [*(path for path in certificates if not path.is_relative_to("/etc/ssl")), *configured_paths()]
    return confine_game(launch, readable, [game.folder, crates], BUILD, network=True, hidden=game.hidden)


def _failure(built: Finished, seconds: float) -> str:
    if built.status is None:
        return f"the build did not finish within {seconds:g} s"
    words = "\n" + built.stderr.decode(errors="replace")
    first_error = words[max(words.find("\nerror"), 0) :].strip()
    return f"the build failed ({exit_words(built.status)}):\n{shorten(first_error, 3000)}"


def scrubber_for(game: GameFolder) -> Scrubber:
    return Scrubber({game.folder: "$GAME", game.folder.parent: "$M2000"})
