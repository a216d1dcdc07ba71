"""References that only their author can follow."""

import re
from functools import lru_cache

PRIVATE_PATH = "(private path)"

_URL = re.compile(r"[a-z][a-z0-9+.-]{1,30}://([^/\\?#]*)", re.IGNORECASE)
_SCP = re.compile(r"[\w.-]{1,64}@([\w.-]{1,255}):")
_HOST_AND_PORT = re.compile(r"(localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?(?:/|$)", re.IGNORECASE)
_LOCAL_START = re.compile(r"[/\\~]|\$\{?\w|%\w{1,64}%|[a-z]:|(?:\w{1,16}\+)?file:", re.IGNORECASE)
_PARENT = re.compile(r"(?:^|[/\\])\.\.(?:[/\\]|$)")
_PRIVATE_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")

_HOME = (
    r"(?<![\w.~/-])(?:file:/{0,2})?(?:/var|/mnt/[a-z]|/[a-z])?/(?:home/|Users/|root(?![\w.-]))"
    r"|(?<![\w/~])~(?:[a-z][\w-]{0,31})?[/\\]"
    r"|\$HOME\b|\$\{HOME\}|(?i:%USERPROFILE%|\$env:USERPROFILE|(?:file:/{0,3})?\b[a-z]:[/\\]{1,2}users[/\\])"
)
# A web address is matched first and passed over, so that a path inside it is not taken for a local one.
_WEB_OR_HOME = re.compile(rf"""(https?://[^\s"'<>;|]*)|(?:{_HOME})[^\s"'<>]*""")
_HOME_HINTS = ("/home/", "/root", "users/", "users\\", "~", "$", "%")


def is_url(reference: str) -> bool:
    """Whether `reference` is a URL, or git's `user@host:path`."""
    return bool(_URL.match(reference) or _SCP.match(reference))


@lru_cache(maxsize=16)  # a record names the same few references in phase after phase
def is_private(reference: str) -> bool:
    """Whether `reference` is a path outside the project, or an address that the public cannot reach."""
    reference = reference.strip()
    if _LOCAL_START.match(reference) or (".." in reference and _PARENT.search(reference)):
        return True
    address = _URL.match(reference) or _SCP.match(reference) or _HOST_AND_PORT.match(reference)
    return address is not None and _is_private_authority(address[1])


def _is_private_authority(authority: str) -> bool:
    login, _, host = authority.lower().rpartition("@")
    if ":" in login:
        return True
    host = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].rstrip(".")
    if ":" in host or host.rpartition(".")[2][:1].isdigit():
        return not _is_public_ip(host)
    return "." not in host or host.endswith(_PRIVATE_SUFFIXES)


def _is_public_ip(host: str) -> bool:
    import ipaddress

    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False  # such as 127.1 or 0x7f000001, which nobody writes for a public host
    return (getattr(address, "ipv4_mapped", None) or address).is_global


def _hints_at_home(text: str) -> bool:
    """A quick test that most text fails, which spares it the slow pattern."""
    return any(map(text.lower().__contains__, _HOME_HINTS))


def has_home_path(text: str) -> bool:
    """Whether a command or free text names a path in somebody's home directory."""
    return _hints_at_home(text) and any(not match[1] for match in _WEB_OR_HOME.finditer(text))


def redact(text: str) -> str:
    """`text` without its home-directory paths."""
    if not _hints_at_home(text):
        return text
    return _WEB_OR_HOME.sub(lambda match: match[1] or PRIVATE_PATH, text)
