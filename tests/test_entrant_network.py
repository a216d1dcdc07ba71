"""An entrant reaches the web and the servers that the operator names. All servers here are the tests' own."""

import json
import re
import shlex
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from entrants import Trial
from games import wait_until
from support import COMMAND, FLAGS, ROOT, needs, needs_sandbox, write
from tiny import TINY

from m2000.system.sandbox.gateway import Plan
from m2000.system.sandbox.network import Server, read_server, servers_in

FETCH = """
import sys, urllib.request
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
for address in sys.argv[1:]:
    try:
        print(opener.open(address, timeout=10).read()[:9].decode())
    except OSError:
        print("refused")
"""


def fetching(*addresses):
    return f"python3 -S -c {shlex.quote(FETCH)} {' '.join(addresses)}"


def unnamed(port):
    """An address that only the shell puts together."""
    return f"http://local$(echo host):{port}/"


class Answering(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"answered")


@contextmanager
def serving(address="127.0.0.1", port=0):
    with ThreadingHTTPServer((address, port), Answering) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.server_port
        server.shutdown()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@needs_sandbox
def test_of_this_machine_only_the_named_servers_answer(cli, tmp_path, monkeypatch):
    with serving() as a, serving() as b, serving() as c, serving() as d, serving() as e, serving() as other:
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{b}")
        write(tmp_path / "home/.tool/config.json", {"baseUrl": f"http://localhost:{c}/v1"})
        flags = ["--env", f"OPENAI_BASE_URL=http://127.0.0.1:{a}/v1", "--home-from", tmp_path / "home", "--reach", d]
        source = fetching(*map(unnamed, (a, b, c, d)), f"http://127.0.0.1:{e}/", unnamed(other))
        trial = Trial(tmp_path, source, *flags).finish(cli)
    assert trial.said(3).split() == ["answered"] * 5 + ["refused"]
    assert set(map(int, re.findall(r"localhost:(\d+)", trial.done.err))) == {a, b, c, d, e}


@needs_sandbox
def test_two_runs_have_their_own_servers_on_one_port(cli, tmp_path):
    address = f"http://127.0.0.1:{(port := free_port())}"
    server = f"echo $0 > name; python3 -S -m http.server {port} --bind 127.0.0.1 2> /dev/null &"
    waiting = f"until {fetching(address + '/name')} | grep -v refused; do sleep 0.1; done"
    first = Trial(tmp_path / "first", f"{server.replace('$0', 'first')}\n{waiting}; sleep 600")
    with first.spawn() as process:
        try:
            wait_until(lambda: cli("status", first.out).out.endswith("first\n"))
            source = f"[ $phase = 1 ] || exit 0\n{fetching(address)}\n{server.replace('$0', 'second')}\n{waiting}"
            second = Trial(tmp_path / "second", source, "--env", f"MEMORY_URL={address}").finish(cli)
        finally:
            process.kill()
    assert second.said(1).split() == ["refused", "second"]


@needs_sandbox
def test_the_viewer_is_out_of_reach_even_if_it_is_named(cli, tmp_path):
    first = Trial(tmp_path / "first", "true").finish(cli)
    with subprocess.Popen([*COMMAND, "view", first.out], stdout=subprocess.PIPE, text=True) as viewer:
        try:
            address = viewer.stdout.readline().strip()
            source = fetching(address, re.sub(r"\w+/$", "", address))
            confined, free = (
                Trial(tmp_path / flag, source, "--env", f"URL={address}", flag).finish(cli).said(1).split("\n")[:2]
                for flag in ("--sandbox", "--no-sandbox")
            )
        finally:
            viewer.terminate()
    assert (confined, free[0].lower(), free[1]) == (["refused", "refused"], "<!doctype", "refused")


# In a network of its own, 198.51.100.0/24 stands for the world, and 192.0.2.1 is this machine.
WORLD = """
ip link set lo up
ip address add 192.0.2.1/32 dev lo
ip route add local 198.51.100.0/24 dev lo src 192.0.2.1
exec "$@"
"""
IN_THE_WORLD = """
import ctypes, socket, subprocess, sys, threading
from test_entrant_network import serving

def resolve(server):
    while True:
        question, asker = server.recvfrom(512)
        end = question.index(0, 12) + 5
        is_ipv4 = question[end - 3] == 1
        answer = bytes.fromhex("c00c 0001 0001 00000001 0004") + socket.inet_aton("198.51.100.7")
        head = question[:2] + bytes.fromhex("8180 0001") + bytes([0, is_ipv4, 0, 0, 0, 0])
        server.sendto(head + question[12:end] + (answer if is_ipv4 else b""), asker)

bind_mount = 4096  # the `mount` command does this only for root
assert not ctypes.CDLL(None).mount(sys.argv.pop(1).encode(), b"/etc/resolv.conf", 0, bind_mount, 0)
(server := socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.53", 53))
threading.Thread(target=resolve, args=[server], daemon=True).start()
with serving("0.0.0.0", 80), serving("0.0.0.0", 443), serving("0.0.0.0", 8443), serving("0.0.0.0", 9000):
    sys.exit(subprocess.run(["setpriv", "--inh-caps=-all", "--ambient-caps=-all", *sys.argv[1:]]).returncode)
"""


@needs_sandbox
@needs("ip")
def test_the_web_is_reached_by_name_without_proxy_settings(tmp_path):
    expected = {
        "http://provider.test/": "answered",
        "http://provider.test:443/": "answered",
        "http://provider.test:8443/": "answered",
        "http://provider.test:$((9000))/": "refused",
        "http://192.0.2.$((1))/": "refused",
        unnamed(80): "refused",
    }
    asking = "import socket; s = socket.socket(type=2); s.settimeout(20); s.sendto(bytes(17), ('127.0.0.54', 53))"
    trial = Trial(tmp_path, f'{fetching(*expected)}; python3 -S -c "{asking}; print(s.recv(99)[3] & 15)"')
    (resolver := tmp_path / "resolv.conf").write_text("nameserver 127.0.0.53\nnameserver 127.0.0.54\n")
    world = [
        "unshare",
        "--map-user=1000",
        "--map-group=1000",
        "--keep-caps",
        "--net",
        "--mount",
        "sh",
        "-ec",
        WORLD,
        "sh",
    ]
    command = [*world, sys.executable, "-c", IN_THE_WORLD, resolver, *COMMAND, *trial.arguments]
    done = subprocess.run(list(map(str, command)), cwd=ROOT / "tests", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    *fetched, code = trial.said(1).split()
    assert dict(zip(expected, fetched, strict=True)) == expected
    assert code == "2", "a nameserver that is down fails a lookup, and does not leave it waiting"


def test_link_local_services_are_closed_unless_they_are_named(tmp_path):
    """Only the decision is tried. Nothing is connected."""

    def allows(*named):
        plan = {"listen": [], "named": named, "nameservers": [], "viewers": str(tmp_path)}
        return Plan(json.dumps(plan)).allows("169.254.7.7", 80)

    assert (allows(), allows(("localhost", 80)), allows(("169.254.7.7", 80))) == (False, False, True)


@pytest.mark.parametrize(
    ("text", "servers"),
    [
        ('{"baseURL": "http://user:word@LOCALHOST:8080/v1"}', ["localhost:8080"]),
        ("OLLAMA_HOST=0.0.0.0:11500", ["localhost:11434", "localhost:11500"]),
        ("--url http://[::1]:1234 postgres://db.example/x", ["db.example:5432", "localhost:1234"]),
        ("--model lm_studio/qwen --host 192.0.2.5:99999", ["localhost:1234"]),
        ("at 12:30, in file.py:80", []),
    ],
)
def test_what_names_a_server(text, servers):
    assert sorted(map(str, servers_in(text))) == servers


def test_reach_takes_a_port_a_host_or_a_url(cli, tmp_path):
    found = [read_server(text) for text in ("8080", "gpu-box:8080", "https://gpu-box")]
    assert found == [Server("localhost", 8080), Server("gpu-box", 8080), Server("gpu-box", 443)]
    done = cli(
        "run", TINY, "--entrant", "true", "--label", "x", "--out", tmp_path / "run", "--reach", "gpu-box", *FLAGS
    )
    assert (done.code, "--reach: is" in done.err) == (2, True)
