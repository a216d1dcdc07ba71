"""Which servers an entrant may reach: those of the web, and those that the operator names."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from m2000.documents.problems import bad_input
from m2000.documents.text import quoted
from m2000.system.locks import locked
from m2000.system.places import state_folder
from m2000.system.processes import Launch

WEB_PORTS = (80, 443)
MAX_SERVERS = 100
LOCALHOST = "localhost"

_LOOPBACK = r"localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\]"
_URL = re.compile(
    r"\b([a-z][a-z0-9+]{1,20})://(?:[^\s/@]{1,200}@)?(\[::1?\]|[a-z0-9][a-z0-9.-]{0,250})(?::(\d{1,5}))?", re.I
)
_WITHOUT_SCHEME = re.compile(rf"(?<![\w.-])({_LOOPBACK}|\d{{1,3}}(?:\.\d{{1,3}}){{3}}):(\d{{1,5}})\b", re.I)
_USUAL_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443, "postgres": 5432, "postgresql": 5432, "redis": 6379}
# Tools find these local models by their names alone.
_LOCAL_MODELS = {r"ollama|--oss\b": 11434, r"lm[_-]?studio": 1234}


class Server(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def _server(host: str, port: int) -> Server:
    return Server(LOCALHOST if re.fullmatch(_LOOPBACK, host.lower()) else host.lower(), port)


def servers_in(text: str) -> set[Server]:
    """The servers that a command, a setting or a file of settings names."""
    found = {_server(host, int(port)) for host, port in _WITHOUT_SCHEME.findall(text)}
    found |= {_server(host, int(port or _USUAL_PORTS.get(kind.lower(), 0))) for kind, host, port in _URL.findall(text)}
    found |= {Server(LOCALHOST, port) for name, port in _LOCAL_MODELS.items() if re.search(name, text, re.I)}
    return {server for server in found if 0 < server.port < 2**16}


def read_server(text: str) -> Server:
    """Read a port of this machine, HOST:PORT or a URL."""
    address = f"{LOCALHOST}:{text}" if text.isdecimal() else text
    if parts := _URL.match(address if "://" in address else f"tcp://{address}"):
        server = _server(parts[2], int(parts[3] or _USUAL_PORTS.get(parts[1].lower(), 0)))
        if 0 < server.port < 2**16:
            return server
    raise bad_input("", f"is {quoted(text)}", "Write a port of this machine, or HOST:PORT", "--reach")


def listening_ports() -> set[int]:
    """The ports on which a program of this machine takes connections."""
    ports = set()
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError):
            rows = (line.split() for line in Path("/proc/net", table).read_text().splitlines()[1:])
            ports |= {int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == "0A"}
    return ports


def reachable(named: Iterable[Server]) -> list[Server]:
    """A port of this machine on which nothing listens is left to the entrant, which may start that server itself."""
    listening = listening_ports()
    return sorted({server for server in named if server.host != LOCALHOST or server.port in listening})


def with_network(sandbox: Launch, named: Iterable[Server]) -> Launch:
    """`sandbox` starts bubblewrap."""
    servers, nameservers = reachable(named), _nameservers()
    everywhere = {*WEB_PORTS, *(server.port for server in servers if server.host != LOCALHOST)}
    local = {server.port for server in servers if server.host == LOCALHOST}
    if len(everywhere | local) > MAX_SERVERS:
        raise bad_input("", f"the entrant's settings name over {MAX_SERVERS} ports", "Give it only what it needs")
    listen = [("0.0.0.0", port) for port in everywhere]
    listen += [("127.0.0.1", port) for port in local - everywhere]
    listen += [("::1", port) for port in local]
    listen += [(address, 53) for address in nameservers if 53 not in everywhere | local]
    plan = {"listen": listen, "named": servers, "nameservers": nameservers, "viewers": str(_viewers())}
    gateway = [sys.executable, "-I", "-S", str(Path(__file__).with_name("gateway.py")), json.dumps(plan)]
    return replace(sandbox, argv=[*gateway, *sandbox.argv])


def _nameservers() -> list[str]:
    with suppress(OSError):
        found = re.findall(r"(?m)^nameserver\s+([1-9][\d.]+)\s*$", Path("/etc/resolv.conf").read_text(errors="replace"))
        return list(dict.fromkeys(found))
    return []


def _viewers() -> Path:
    return state_folder() / "viewers"


@contextmanager
def closed_to_entrants(port: int) -> Iterator[None]:
    """Close the port of one of m2000's own servers. No entrant reaches it, even if a setting names its port."""
    with locked(_viewers() / str(port)):
        try:
            yield
        finally:
            (_viewers() / str(port)).rmdir()
