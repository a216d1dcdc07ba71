"""What m2000 takes from the operator's cargo, and how it tells the machine's failures from a game's."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from m2000.system.faults import BenchmarkFault
from m2000.system.files import write_atomic
from m2000.system.places import cache_folder, cargo_home

_FETCHING = ("source", "registries", "registry", "http", "net")
_REGISTRY_FAILED = re.compile(
    rb"spurious network error|, got (?!404)\d{3}|failed to download|download of \S+ failed|authenticated registr|token"
)


def fetch_config() -> str:
    """The part of the operator's cargo configuration that says where crates come from. It holds no token."""
    files = [path for name in ("config", "config.toml") if (path := cargo_home() / name).is_file()]
    try:
        config = tomllib.loads(files[0].read_text("utf-8-sig")) if files else {}
    except ValueError as error:
        raise BenchmarkFault(f"{files[0]} cannot be read ({error}); mend it") from None
    return "".join(line for name in _FETCHING if name in config for line in _lines([name], config[name]))


def _lines(keys: list[str], value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _lines([*keys, key], child)
    elif not re.search("token|secret|credential", keys[-1]):
        if keys[-1] in ("directory", "local-registry", "cainfo"):
            value = str(cargo_home().parent / str(value))
        yield f"{'.'.join(map(json.dumps, keys))} = {json.dumps(value, ensure_ascii=False, default=str)}\n"


def configured_paths() -> list[Path]:
    """The vendored crates and certificates that the configuration names."""
    paths = map(json.loads, re.findall(r'"(?:directory|local-registry|cainfo)" = (.*)', fetch_config()))
    return [Path(path) for path in paths if os.path.exists(path) and not path.startswith("/etc/ssl")]


def crates_folder() -> Path:
    """The CARGO_HOME of every judged build. Its configuration follows the operator's."""
    config, text = cache_folder() / "crates/config.toml", fetch_config()
    if not config.is_file() or config.read_text("utf-8") != text:
        write_atomic(config, text)
    return config.parent


def require_registry(stderr: bytes) -> None:
    """A crate that does not exist, or a git dependency, is the game's affair. A registry that refuses is not."""
    if _REGISTRY_FAILED.search(stderr) and not re.search(rb"git repository|failed to parse (manifest|lock)", stderr):
        status = re.search(rb", got (\d{3})", stderr)
        how = f"answers with HTTP status {status[1].decode()}" if status else "cannot be reached"
        raise BenchmarkFault(f"the game needs crates, and their registry {how}")


def manifest_path(arguments: Sequence[str]) -> str:
    """The Cargo.toml that a cargo command, or a shell command that calls cargo, builds."""
    line = " ".join(arguments)
    if named := re.search(r"--manifest-path[= ]+[\"']?(.*?Cargo\.toml)", line):
        return named[1]
    return f"{entered[1]}/Cargo.toml" if (entered := re.search(r"\bcd ([\w./-]+) *&&", line)) else "Cargo.toml"
