"""From a manifest to the command that starts the game, building it first if it says `cargo run`."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from m2000.contracts.manifest import Driver
from m2000.contracts.text import shorten
from m2000.driver.errors import BuildError
from m2000.system.processes import Launch, exit_words, run_bounded

BUILD_SECONDS = 600.0

# Given this runner, `cargo run` builds as usual and then prints what it would have started. That leaves the
# choice of package, binary, profile and arguments to cargo.
_MARK = "m2000-built"
_RUNNER = ["sh", "-c", f'printf "%s\\0" {_MARK} "$CARGO_MANIFEST_DIR" "$@"', "sh"]
_PRINT_ONLY = ["--config", f'target."cfg(all())".runner={json.dumps(_RUNNER)}', "--color", "never"]


def cargo_run_at(driver: Driver) -> int | None:
    """The position of `run` among the arguments, if the command is `cargo run`."""
    if os.path.basename(driver.command) != "cargo":
        return None
    own = driver.args[: driver.args.index("--")] if "--" in driver.args else driver.args
    return next((index for index, word in enumerate(own) if word in ("run", "r")), None)


def prepare(folder: Path, driver: Driver, env: Mapping[str, str], seconds: float) -> Launch:
    position = cargo_run_at(driver)
    if position is None:
        return Launch([driver.command, *driver.args], folder, env)
    arguments = [*driver.args[:position], *_PRINT_ONLY, *driver.args[position:]]
    try:
        built = run_bounded(Launch([driver.command, *arguments], folder, env), seconds, keep=65536)
    except FileNotFoundError:
        raise BuildError("cargo is not installed") from None
    if built.status is None:
        raise BuildError(f"the build did not finish within {seconds:g} s")
    words = built.stderr.decode(errors="replace")
    if built.status:
        first_error = words[max(words.find("\nerror"), 0) :] if not words.startswith("error") else words
        raise BuildError(f"the build failed ({exit_words(built.status)}):\n{shorten(first_error.strip(), 3000)}")
    mark, *printed = os.fsdecode(built.stdout).split("\0")[:-1] or [""]
    if mark != _MARK:
        raise BuildError("cargo did not say which binary it built; remove `runner` from the cargo configuration")
    package, binary, *arguments = printed
    return Launch([str(folder / binary), *arguments], folder, {**env, "CARGO_MANIFEST_DIR": package})
