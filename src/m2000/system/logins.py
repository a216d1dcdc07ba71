"""Finding the secrets in the settings and files that an operator gives to an entrant."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 2**20

_LOGIN_FILE = re.compile(r"auth|cred|token|secret|login|passw|netrc|\.env|key(?!bind|map)|^id_|\.pem", re.IGNORECASE)
_PROSE_OR_CODE = (".md", ".py", ".js", ".mjs", ".ts", ".rs", ".lock")
_VALUE = r"[\w+][\w.+/=~@!#%*-]"
_NAMED = re.compile(
    rf"""(?:key|token|secret|password|passwd|auth\w*|bearer|cookie)["']?\s*[:= ]\s*["']?({_VALUE}{{7,}})""",
    re.IGNORECASE,
)
_ANY_VALUE = re.compile(rf"""(?<![\w.+/~-])({_VALUE}{{11,}}+)(?!["']?\s*:)""")

_SECRET_NAME = (
    r"(?:\w*(?:_|API|ACCESS))?(?:KEY|PAT|PASS|AUTH)|\w*(?:TOKEN|PASSWD|CREDENTIALS?)|\w*(?:SECRET|PASSWORD)\w*"
)
_ASSIGNED = re.compile(rf"""(?<![\w-])(?:{_SECRET_NAME})=["']?({_VALUE}{{7,}})""")
_LABEL = r"(?:api|[_-])key|token|secret|password|passwd"
_AS_FIELD = rf"""(?:{_LABEL})\\?["']?\s{{0,9}}[:=]"""
_AS_WORD = rf"--[\w-]{{0,30}}?(?:{_LABEL}) |bearer |password "
_LABELLED = re.compile(rf"""(?:{_AS_FIELD}|{_AS_WORD})\s{{0,9}}\\?["']?({_VALUE}{{7,}})""", re.IGNORECASE)
_IN_ADDRESS = re.compile(r"://[^\s/:@]*:([^\s/@$][^\s/@]*)@")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+")
_KEY_FILE = re.compile(
    r".*\.(env|pem|key|p12)|\.env\.(?!example|sample|template).*|\.(envrc|netrc|npmrc|pypirc|git-credentials)"
    r"|id_(rsa|ecdsa|ed25519)|\.?(auth|credentials|secrets)(\.(json|toml|ya?ml))?",
    re.IGNORECASE,
)
_SETTINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties")
_INSTALLED = frozenset({".git", "node_modules", "site-packages", "target", "__pycache__"})


def is_secret_setting(name: str, value: str) -> bool:
    return bool(re.fullmatch(_SECRET_NAME, name, re.IGNORECASE)) and bool(value) and not os.path.exists(value)


def secrets_in_settings(text: str) -> list[str]:
    """Only what is labelled as a secret. A wrong guess would be taken out of the entrant's game."""
    labelled = (value for value in _LABELLED.findall(text) if _is_secret(value, in_login_file=False))
    assigned = (value for value in _ASSIGNED.findall(text) if not re.fullmatch(r"[A-Z_]+|os\..*|process\..*", value))
    return list(dict.fromkeys([*assigned, *labelled, *_IN_ADDRESS.findall(text), *_PRIVATE_KEY.findall(text)]))


def is_key_file(name: str) -> bool:
    """Whether its name says that it holds secrets."""
    return bool(_KEY_FILE.fullmatch(os.path.basename(name)))


def is_settings_file(name: str) -> bool:
    return (is_key_file(name) or name.lower().endswith(_SETTINGS)) and _INSTALLED.isdisjoint(name.split("/"))


def settings_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _INSTALLED)
        yield from (Path(parent, name) for name in sorted(names) if is_settings_file(name))


def small_text(file: Path) -> str:
    """The file's text. It is empty if the file is missing, large or a program."""
    with suppress(OSError):
        if os.path.isfile(file) and file.stat().st_size <= MAX_FILE_BYTES:
            content = file.read_bytes()
            return "" if content.startswith(b"\x7fELF") else content.decode(errors="replace")
    return ""


def is_login_file(name: str) -> bool:
    return bool(_LOGIN_FILE.search(os.path.basename(name))) and not name.endswith(_PROSE_OR_CODE)


def secrets_in(names: Iterable[str], read: Callable[[str], bytes | None]) -> dict[str, str]:
    """The secrets in these files, by their placeholders' names.

    They are the values under a name such as `token`, and the long ones of a login file.
    """
    found = {}
    for name in names:
        text = (read(name) or b"").decode(errors="replace")
        values = _NAMED.findall(text) + (_ANY_VALUE.findall(text) if is_login_file(name) else [])
        for number, value in enumerate(dict.fromkeys(values), start=1):
            if _is_secret(value := value.partition("=")[2].strip("=") or value, is_login_file(name)):
                found[f"login {number} in {re.sub(r'[^A-Za-z0-9.]', '-', os.path.basename(name))}"] = value
    return found


def _is_secret(value: str, in_login_file: bool) -> bool:
    """A variable's name, a date or a plain word is none."""
    if re.fullmatch(r"[A-Z_]+|[\d.TZ+-]+|[a-z]+(_[a-z]+)*", value):
        return in_login_file and len(value) >= 24
    return in_login_file or (len(value) >= 12 and bool(re.search(r"\d", value)))
