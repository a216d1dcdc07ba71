"""Finding the path that an entrant needs and its sandbox does not show."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from m2000.conductor.entrant.access import operators_texts, view_of
from m2000.conductor.entrant.command import paths_in
from m2000.conductor.entrant.spec import RunSpec
from m2000.system.logins import small_text
from m2000.system.sandbox.mounts import View

_ABSOLUTE = re.compile(r"""'(/[^'\n]+)'|"(/[^"\n]+)"|(?<![\w./])(/[^\s'":,)]+)""")
_NOT_FOUND = re.compile(r"No such file|not found|ENOENT|[Cc]an(?:not|'t) (?:find|open)")
# How Python, Node and the shells say that the code which they were to load is absent.
_NO_MODULE = re.compile(r"No module named '?(\w+)|Cannot find (?:module|package) '([^'\n]+)'")
_NO_SCRIPT = re.compile(
    r"can't open file '(/.+)':|(?:\.|0): [Cc]an(?:not|'t) open (/[^:\n]+)|line \d+: (/.+\.sh): No such file"
)


def failed_for_want_of(spec: RunSpec, errors: str, any_path: bool) -> str | None:
    """What to say, if a command that printed these `errors` lacked a part of itself. It may name `any_path`.

    Otherwise only code counts, and a file that a script looked for beside itself. An entrant that goes looking for
    other files of the operator has found what it should.
    """
    if not spec.isolation.sandboxed:
        return None
    scripts = [path for path in paths_in(spec.entrant.shell_command) if path.is_file()]
    lines = [line for line in errors.splitlines() if _NOT_FOUND.search(line)]
    absent = [Path("".join(groups)) for line in lines for groups in _ABSOLUTE.findall(line)]
    candidates = [Path("".join(groups)) for groups in _NO_SCRIPT.findall(errors)]
    for name in map("".join, _NO_MODULE.findall(errors)):
        endings = (name, f"{name}.py", f"{name}.js", f"{name}.json")
        candidates += [Path(name)] if os.path.isabs(name) else []
        candidates += (script.parent / ending for script in scripts for ending in endings)
        candidates += (script.parent / "node_modules" for script in scripts if name[0] not in "./")
    view = view_of(spec)
    for path in (path for path in absent if not view.hides(path)):
        is_beside = any(_is_looked_for_beside(script, path) for script in scripts)
        candidates += [path] if any_path or is_beside else []
    if not (missing := _out_of_sight(candidates, view)):
        return None
    if view.hides(missing[0]):
        return f"it needs {missing[0]}, which lies in a folder that is hidden from entrants; keep it elsewhere"
    return f"it needs {missing[0]}, which its sandbox does not show; {_remedy(missing)}"


def _is_looked_for_beside(script: Path, path: Path) -> bool:
    text = small_text(script)
    return path.is_relative_to(script.parent) and path.name in text and str(script.parent) not in text


def named_but_not_shown(spec: RunSpec) -> Iterator[str]:
    """A sentence for each script or file of settings that names paths which the entrant will not see."""
    if not spec.isolation.sandboxed:
        return
    view = view_of(spec)
    for file, text in operators_texts(spec).items():
        if missing := [path for path in _out_of_sight(_named_in(file, text, spec), view) if not view.hides(path)]:
            yield f"{file.name} names {missing[0]}, which the sandbox does not show; {_remedy(missing)}"


def _named_in(file: Path, text: str, spec: RunSpec) -> Iterator[Path]:
    yield from (path for path in paths_in(text) if len(path.parts) > 2 and not Path.home().is_relative_to(path))
    if file in paths_in(spec.entrant.shell_command):
        for name in re.findall(r"(?m)^\s*(?:from|import) (\w+)", text):
            yield from (file.parent / f"{name}.py", file.parent / name / "__init__.py")
        for name in re.findall(r"""(?:require\(|from )['"](\.\.?/[^'"]+)|dirname[^)\n]*\)"?/([\w./-]+)""", text):
            yield from (file.parent / ("".join(name) + ending) for ending in ("", ".js"))


def _out_of_sight(paths: Iterable[Path], view: View) -> list[Path]:
    present = (Path(os.path.normpath(path)) for path in paths if os.path.exists(path))
    others = (path for path in present if not f"{path}/".startswith(("/proc/", "/dev/", "/sys/")))
    return [path for path in dict.fromkeys(others) if not view.sees(path)]


def _remedy(paths: list[Path]) -> str:
    folders = (path.parent if path.name == "__init__.py" else path for path in paths[:5])
    return "add " + " ".join(f"--show {shlex.quote(str(path))}" for path in folders)
