"""Finding the secrets in the files that an operator gives to an entrant's HOME."""

import os
import re
from collections.abc import Callable, Iterable

MAX_FILE_BYTES = 2**20

_LOGIN_FILE = re.compile(r"auth|cred|token|secret|login|passw|netrc|\.env|key(?!bind|map)|^id_|\.pem", re.IGNORECASE)
_PROSE_OR_CODE = (".md", ".py", ".js", ".mjs", ".ts", ".rs", ".lock")
_VALUE = r"[\w+][\w.+/=~@!#%*-]"
_NAMED = re.compile(
    rf"""(?:key|token|secret|password|passwd|auth\w*|bearer|cookie)["']?\s*[:= ]\s*["']?({_VALUE}{{7,}})""",
    re.IGNORECASE,
)
_ANY_VALUE = re.compile(rf"""(?<![\w.+/~-])({_VALUE}{{11,}}+)(?!["']?\s*:)""")


def is_login_file(name: str) -> bool:
    return bool(_LOGIN_FILE.search(os.path.basename(name))) and not name.endswith(_PROSE_OR_CODE)


def secrets_in(names: Iterable[str], read: Callable[[str], bytes | None]) -> dict[str, str]:
    """By a placeholder's name. They are the values under a name such as `token`, and the long ones of a login file."""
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
