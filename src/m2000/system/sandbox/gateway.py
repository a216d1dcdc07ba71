"""The process that gives an entrant's sandbox a network of its own, and carries its connections out.

Usage: python -I -S gateway.py PLAN BWRAP ARGUMENT...

The sandbox has only a loopback device, so no run can reach a server that another has started. All addresses are routed
to that device. This process listens on it, on the ports of the web and of the servers that the operator named, and
makes each connection again from outside. So tools need no proxy settings, and nothing is decrypted.

It runs before the sandbox, as a plain script, and so imports nothing of m2000.
"""

import ctypes
import fcntl
import json
import os
import signal
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

CONNECT_SECONDS = 30
LOOKUP_SECONDS = 10

_DNS = 53
_SERVER_FAILURE = b"\x81\x82"
_PR_SET_PDEATHSIG, _NS_GET_USERNS, _SIOCGIFFLAGS, _IFF_UP = 1, 0xB701, 0x8913, 1
_RTM_NEWADDR, _RTM_NEWROUTE, _CREATE_AND_ANSWER = 20, 24, 0x405
_LOOPBACK_DEVICE = 1
_DUMMY_ADDRESS = "192.0.0.8"  # without any address but loopback, the C library takes the machine to be offline

_libc = ctypes.CDLL(None, use_errno=True)


class Plan:
    """`listen` holds addresses with their ports, and `named` hosts with theirs. `viewers` holds the closed ports."""

    def __init__(self, text: str) -> None:
        data = json.loads(text)
        self.listen: list[tuple[str, int]] = [(address, port) for address, port in data["listen"]]
        self.named: list[tuple[str, int]] = [(host, port) for host, port in data["named"]]
        self.nameservers: list[str] = data["nameservers"]
        self.viewers: str = data["viewers"]

    def allows(self, address: str, port: int) -> bool:
        """Whether to connect. This machine and a cloud's link-local services are reached only where they are named."""
        if not address.startswith("169.254.") and not _is_this_machine(address):
            return True
        if port == _DNS and address in self.nameservers:
            return True
        if _is_held(os.path.join(self.viewers, str(port))):
            return False
        return any(port == named_port and _is_address_of(host, address) for host, named_port in self.named)


def _is_loopback(address: str) -> bool:
    return address.startswith("127.") or address == "::1"


def _is_this_machine(address: str) -> bool:
    """Connecting a datagram socket sends nothing. It only chooses the address from which it would send."""
    if _is_loopback(address):
        return True
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((address, _DNS))
        return bool(probe.getsockname()[0] == address)
    return False


def _is_address_of(host: str, address: str) -> bool:
    if host == "localhost":
        return _is_loopback(address)
    with suppress(OSError, UnicodeError):
        return address in socket.gethostbyname_ex(host)[2]
    return False


def _is_held(folder: str) -> bool:
    """Whether a process of m2000 has locked it."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def _enter_network_of(process: int) -> None:
    """Whoever made a user namespace may administer the network that belongs to it."""
    network = os.open(f"/proc/{process}/ns/net", os.O_RDONLY)
    owner = fcntl.ioctl(network, _NS_GET_USERNS)
    is_ours = os.path.samestat(os.fstat(owner), os.stat("/proc/self/ns/user"))
    for namespace in [network] if is_ours else [owner, network]:
        if _libc.setns(namespace, 0):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _wait_for_loopback(process: int) -> None:
    """bubblewrap brings the device up, and fails if that was done for it."""
    with socket.socket() as probe:
        while not struct.unpack_from("16xH", fcntl.ioctl(probe, _SIOCGIFFLAGS, b"lo".ljust(40, b"\0")))[0] & _IFF_UP:
            os.stat(f"/proc/{process}/ns/net")  # it raises once the sandbox has failed
            time.sleep(0.001)


def _route_all_to_loopback() -> None:
    """Do what `ip address add 192.0.0.8 dev lo` and `ip route add local default dev lo` do."""
    address = struct.pack("BBBBI", socket.AF_INET, 32, 0, 0, _LOOPBACK_DEVICE)
    address += struct.pack("HH4s", 8, 2, socket.inet_aton(_DUMMY_ADDRESS))
    local_table, by_boot, host_scope, local_type = 255, 3, 254, 2
    route = struct.pack("8BI", socket.AF_INET, 0, 0, 0, local_table, by_boot, host_scope, local_type, 0)
    route += struct.pack("HHI", 8, 4, _LOOPBACK_DEVICE)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW) as kernel:
        for kind, body in ((_RTM_NEWADDR, address), (_RTM_NEWROUTE, route)):
            kernel.send(struct.pack("IHHII", 16 + len(body), kind, _CREATE_AND_ANSWER, 0, 0) + body)
            if error := -struct.unpack_from("16xi", kernel.recv(4096))[0]:
                raise OSError(error, os.strerror(error))


def _listen(plan: Plan) -> list[socket.socket]:
    sockets = []
    for address, port in plan.listen:
        if ":" not in address:
            sockets.append(socket.create_server((address, port), backlog=1024))
            continue
        with suppress(OSError):  # the machine may have no IPv6
            sockets.append(socket.create_server((address, port), family=socket.AF_INET6, backlog=1024))
    for address in plan.nameservers:
        sockets.append(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        sockets[-1].bind((address, _DNS))
    return sockets


def _sockets_inside(process: int, plan: Plan) -> list[socket.socket]:
    """A child makes them, since a process that has entered the sandbox's network cannot come back."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    if not (child := os.fork()):
        try:
            _enter_network_of(process)
            _wait_for_loopback(process)
            _route_all_to_loopback()
            made = _listen(plan)
            socket.send_fds(theirs, [b"ready"], [each.fileno() for each in made])
        except OSError as error:
            theirs.send(str(error).encode())
        finally:
            os._exit(0)
    theirs.close()
    with ours:
        words, descriptors, _, _ = socket.recv_fds(ours, 1000, 253)
    os.waitpid(child, 0)
    if not descriptors:
        raise OSError(words.decode())
    return [socket.socket(fileno=descriptor) for descriptor in descriptors]


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _serve(listener: socket.socket, plan: Plan) -> None:
    while True:
        try:
            if listener.type == socket.SOCK_DGRAM:
                _in_background(_look_up, listener, *listener.recvfrom(65536))
            else:
                _in_background(_carry, listener.accept()[0], plan)
        except (OSError, RuntimeError):  # too many connections or threads, until some end
            time.sleep(0.1)


def _look_up(listener: socket.socket, question: bytes, asker: tuple[str, int]) -> None:
    """A machine that is offline says so at once. Silence would have a tool wait, at the entrant's cost."""
    answer = question[:2] + _SERVER_FAILURE + question[4:]
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as outside:
        outside.settimeout(LOOKUP_SECONDS)
        outside.connect(listener.getsockname())
        outside.send(question)
        answer = outside.recv(65536)
    with suppress(OSError):
        listener.sendto(answer, asker)


def _connect(address: str, port: int, plan: Plan) -> socket.socket | None:
    """A server on `localhost` may listen on only one of its two addresses."""
    others: Sequence[str] = ("127.0.0.1", "::1") if _is_loopback(address) else ()
    for each in dict.fromkeys([address, *others]):
        with suppress(OSError):
            if plan.allows(each, port):
                return socket.create_connection((each, port), CONNECT_SECONDS)
    return None


def _carry(inside: socket.socket, plan: Plan) -> None:
    with suppress(OSError, RuntimeError), inside:
        address, port = inside.getsockname()[:2]
        if not (outside := _connect(address, port, plan)):
            inside.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # closing resets it
            return
        with outside:
            outside.settimeout(None)
            (sending := threading.Thread(target=_pump, args=(inside, outside), daemon=True)).start()
            _pump(outside, inside)
            sending.join()


def _pump(source: socket.socket, sink: socket.socket) -> None:
    try:
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while chunk := source.recv(65536):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)
    except OSError:
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def _fail(words: str) -> None:
    """bubblewrap turns every end of the entrant into an exit status, so a signal tells m2000 that the fault is ours.

    It goes to the whole group: a sandbox that waits for its release must not take our end for it.
    """
    print(words, file=sys.stderr, flush=True)
    os.killpg(0, signal.SIGKILL)


def main(plan: Plan, bwrap: str, arguments: Sequence[str]) -> int:
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    (told, tells), (waits, releases) = os.pipe(), os.pipe()
    for descriptor in (tells, waits):
        os.set_inheritable(descriptor, True)
    command = [bwrap, "--unshare-net", "--json-status-fd", str(tells), "--block-fd", str(waits), *arguments]
    sandbox = os.posix_spawn(bwrap, command, os.environ, setsigdef=(signal.SIGPIPE, signal.SIGXFSZ))
    os.close(tells)
    with open(told, "rb") as reports:
        try:
            for listener in _sockets_inside(json.loads(reports.readline())["child-pid"], plan):
                _in_background(_serve, listener, plan)
        except (OSError, ValueError) as error:
            _fail(f"its network cannot be set up ({error})")
        os.write(releases, b"\n")
        os.waitpid(sandbox, 0)
        if not (ending := reports.readline()):  # bubblewrap reports only the end of a command that it has started
            _fail("the command was not started")
    return int(json.loads(ending)["exit-code"])


if __name__ == "__main__":
    os._exit(main(Plan(sys.argv[1]), sys.argv[2], sys.argv[3:]))
