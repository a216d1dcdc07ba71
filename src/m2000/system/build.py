"""From a manifest to the command that starts the game, building it first if it says `cargo run`."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from m2000.documents.text import shorten
from m2000.system.faults import BenchmarkFault
from m2000.system.files import is_inside, require_space
from m2000.system.game_errors import BuildError
from m2000.system.locks import locked
from m2000.system.manifest import Driver
from m2000.system.places import cache_folder, cargo_home
from m2000.system.processes import Finished, Launch, exit_words, run_bounded
from m2000.system.sandbox import BUILD, confine_game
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

    def playing(self, argv: Sequence[str], bare: bool = False, **env: str) -> Launch:
        launch = Launch(argv, self.folder, {**self.env, **env})
        return confine_game(launch, [self.folder], hidden=self.hidden, bare=bare) if self.sandboxed else launch

    def building(self, argv: Sequence[str], **env: str) -> Launch:
        """A command that may write to the folder, and use the crates that were fetched."""
        if not self.sandboxed:
            return Launch(argv, self.folder, {**self.env, **env})
        env = {**self.env, **env, "CARGO_HOME": str(_crates()), "CARGO_NET_OFFLINE": "true"}
        return confine_game(Launch(argv, self.folder, env), [_crates()], [self.folder], BUILD, hidden=self.hidden)


def _crates() -> Path:
    (crates := cache_folder() / "crates").mkdir(parents=True, exist_ok=True)
    return crates


def cargo_run_at(driver: Driver) -> int | None:
    """The position of `run` among the arguments, if the command is `cargo run`."""
    if os.path.basename(driver.command) != "cargo":
        return None
    own = driver.args[: driver.args.index("--")] if "--" in driver.args else driver.args
    return next((index for index, word in enumerate(own) if word in ("run", "r")), None)


def prepare(game: GameFolder, driver: Driver, seconds: float = BUILD_SECONDS, own_binary: bool = False) -> Launch:
    """With `own_binary`, only a file that this build made in `target/` is played, and without other programs."""
    position = cargo_run_at(driver)
    if position is None:
        return game.playing([driver.command, *driver.args])
    if not shutil.which("cargo", path=game.env.get("PATH")):
        raise BenchmarkFault("cargo is not installed, and this game needs it")
    built = run_build(game, [driver.command, *driver.args[:position], *_PRINT_ONLY, *driver.args[position:]], seconds)
    mark, *printed = os.fsdecode(built.stdout).split("\0")[:-1] or [""]
    if mark != _MARK or len(printed) < 2:
        raise BuildError("cargo did not say which binary it built; remove `runner` from the cargo configuration")
    package, binary, *arguments = printed
    if own_binary and not is_inside(game.folder / binary, game.folder / "target"):
        raise BuildError("the binary is not in target/; remove `runner` and `target-dir` from the cargo configuration")
    return game.playing([str(game.folder / binary), *arguments], bare=own_binary, CARGO_MANIFEST_DIR=package)


def run_build(game: GameFolder, argv: Sequence[str], seconds: float = BUILD_SECONDS) -> Finished:
    """Raises `BuildError` if the command fails."""
    if (built := _build(game, argv, seconds)).status != 0:
        require_space(game.folder)
        raise BuildError(_failure(built, seconds))
    return built


def _failure(built: Finished, seconds: float) -> str:
    if built.status is None:
        return f"the build did not finish within {seconds:g} s"
    words = "\n" + built.stderr.decode(errors="replace")
    first_error = words[max(words.find("\nerror"), 0) :].strip()
    return f"the build failed ({exit_words(built.status)}):\n{shorten(first_error, 3000)}"


def _build(game: GameFolder, argv: Sequence[str], seconds: float) -> Finished:
    def run(launch: Launch) -> Finished:
        return run_bounded(launch, seconds, keep=65536)

    try:
        built = run(game.building(argv))
    except (FileNotFoundError, PermissionError) as error:
        raise BuildError(f"cannot start `{argv[0]}`: {error.strerror}") from None
    if not game.sandboxed or not built.status or b"offline" not in built.stderr:
        return built
    with locked(_crates()):
        fetched = run(_fetching(game, _crates()))
    if fetched.status and b"spurious network error" in fetched.stderr and b"git repository" not in fetched.stderr:
        raise BenchmarkFault("the game needs crates, and their registry cannot be reached")
    return run(game.building(argv)) if fetched.status == 0 else fetched


def _fetching(game: GameFolder, crates: Path) -> Launch:
    """`cargo fetch` runs none of the game's code. It starts outside the game, so that the game cannot configure it."""
    if (mirrors := cargo_home() / "config.toml").is_file():
        shutil.copyfile(mirrors, crates / "config.toml")
    settings = {name: value for name, value in os.environ.items() if name.upper().endswith(_NETWORK_SETTINGS)}
    certificates = [Path(value) for value in settings.values() if os.path.isabs(value) and os.path.isfile(value)]
    argv = ["cargo", "fetch", "--color", "never", "--manifest-path", str(game.folder / "Cargo.toml")]
    launch = Launch(argv, Path("/tmp"), {**game.env, **settings, "CARGO_HOME": str(crates)})
    readable = [path for path in certificates if not path.is_relative_to("/etc/ssl")]
    return confine_game(launch, readable, [game.folder, crates], BUILD, network=True, hidden=game.hidden)


def scrubber_for(game: GameFolder) -> Scrubber:
    return Scrubber({game.folder: "$GAME", game.folder.parent: "$M2000"})
