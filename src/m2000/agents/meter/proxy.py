"""The meter's server. It passes requests and replies on as they are, but for the key."""

import asyncio
import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp import web
from yarl import URL

from m2000.agents.blame import blame_by_words, blame_for, limit_ends
from m2000.agents.events import Event, file_events
from m2000.agents.meter.replies import Interface, ReplyReader, interface_of
from m2000.agents.meter.tally import Call, MeterTally
from m2000.agents.prices import has_price

MAX_REQUEST_BYTES = 128 * 2**20
MAX_ERROR_BYTES = 2**20
CONNECT_SECONDS = 60

_OF_ONE_HOP = {
    *("host", "connection", "keep-alive", "te", "upgrade", "transfer-encoding", "expect", "proxy-authorization"),
    *("content-length", "content-encoding", "accept-encoding"),
}
_KEY_HEADERS = ("authorization", "x-api-key", "x-goog-api-key", "api-key")


class Route(NamedTuple):
    """Where one provider's requests go. `keys` holds the real key for each token that the tool was given."""

    address: str
    keys: Mapping[str, str]


class Meter:
    """`refusal` is asked before each request to a model, by the model's name, and stops it by giving a reason.

    `watch` is shown each such request, in a thread of its own so that it holds none up.
    """

    def __init__(
        self,
        routes: Mapping[str, Route],
        tally: MeterTally,
        refusal: Callable[[str], str | None],
        watch: Callable[[Event], None],
    ) -> None:
        self._routes, self._tally, self._refusal, self._watch = routes, tally, refusal, watch
        self._watcher = ThreadPoolExecutor(1)
        has_price("gpt-5")  # loads the prices now, and not in the first request

    @contextmanager
    def serving(self) -> Iterator[int]:
        """Serve on a free port of loopback, in a thread of its own."""
        loop = asyncio.new_event_loop()
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            runner = asyncio.run_coroutine_threadsafe(self._start(), loop).result()
            try:
                yield runner.addresses[0][1]
            finally:
                asyncio.run_coroutine_threadsafe(self._stop(runner), loop).result()
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
            self._watcher.shutdown()

    async def _start(self) -> web.AppRunner:
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("User-Agent", "Content-Type"),
        )
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        app.router.add_route("*", "/{provider}{rest:.*}", self._handle)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.5)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    async def _stop(self, runner: web.AppRunner) -> None:
        await runner.cleanup()
        await self._session.close()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        name, _, rest = request.raw_path.removeprefix("/").partition("/")
        route = self._routes.get(name)
        given = [*(request.headers.get(header, "") for header in _KEY_HEADERS), request.query.get("key", "")]
        if not route or not any(token in value for token in route.keys for value in given):
            return _error(401, "This is not the key that the run was given for this provider.")
        if ".." in request.path.replace("\\", "/").split("/"):
            return _error(400, "The path leaves the provider's base URL.")
        body, interface = await request.read(), interface_of(request.path) if request.method == "POST" else None
        if not interface:
            return await self._forward(request, route, rest, body, Call(monotonic(), False), None)
        asked = next(file_events(body))
        model = str(asked.get("model") or next(iter(re.findall(r"/models/([^/:]+):", request.path)), ""))
        if reason := self._refusal(model):
            self._watcher.submit(self._watch, asked)
            return _error(400, reason)
        self._tally.calls.append(call := Call(monotonic(), offers_tools=bool(asked.get("tools"))))
        try:
            return await self._forward(request, route, rest, body, call, (interface, model))
        finally:
            call.ended = monotonic()
            self._watcher.submit(self._watch, asked)

    async def _forward(
        self,
        request: web.Request,
        route: Route,
        rest: str,
        body: bytes,
        call: Call,
        asked: tuple[Interface, str] | None,
    ) -> web.StreamResponse:
        headers = [
            (name, _swapped(value, route.keys) if name.lower() in _KEY_HEADERS else value)
            for name, value in request.headers.items()
            if name.lower() not in _OF_ONE_HOP
        ]
        rest = re.sub(r"(?<=[?&]key=)[\w-]+", lambda token: route.keys.get(token[0], token[0]), rest)
        url = URL(f"{route.address}/{rest}", encoded=True)
        try:
            async with self._session.request(
                request.method, url, headers=headers, data=body or None, allow_redirects=False, proxy=_proxy_for(url)
            ) as reply:
                if reply.status >= 300 or not asked:
                    return await self._pass_whole(reply, route, call)
                return await self._pass_stream(request, reply, call, *asked)
        except (aiohttp.ClientError, TimeoutError) as error:
            call.blame, call.words = "outage", f"{url.host} cannot be reached: {type(error).__name__}"
            return _error(502, call.words)

    async def _pass_whole(self, reply: aiohttp.ClientResponse, route: Route, call: Call) -> web.Response:
        """Some providers quote the key in an error, so the token is put back in its place."""
        tokens = {key: token for token, key in route.keys.items()}
        text = _swapped((await reply.read()).decode("latin-1"), tokens)
        if reply.status >= 300:
            words = text[:MAX_ERROR_BYTES].encode("latin-1").decode(errors="replace")
            call.blame, call.words = blame_for(reply.status, words), f"HTTP {reply.status}: {_message_in(words)}"
            call.limit_ends = limit_ends({name.lower(): value for name, value in reply.headers.items()}, words)
        headers = [(name, _swapped(value, tokens)) for name, value in _end_to_end(reply.headers)]
        return web.Response(status=reply.status, headers=headers, body=text.encode("latin-1"))

    async def _pass_stream(
        self, request: web.Request, reply: aiohttp.ClientResponse, call: Call, interface: Interface, model: str
    ) -> web.StreamResponse:
        reader = ReplyReader(interface, model, is_stream=reply.content_type == "text/event-stream")
        response = web.StreamResponse(status=reply.status, headers=_end_to_end(reply.headers))
        call.is_billed = True
        try:
            await response.prepare(request)
            async for chunk in reply.content.iter_any():
                reader.feed(chunk)
                await response.write(chunk)
            reader.end()
            await response.write_eof()
        except ConnectionResetError:
            pass  # the tool has hung up
        except aiohttp.ClientError:
            reader.error = "the reply broke off"
            if request.transport:
                request.transport.close()
        finally:
            call.usage, call.is_answered = reader.usage(model), reader.is_whole and not reader.error
            if reader.error:
                call.blame, call.words = blame_by_words(reader.error) or "outage", _message_in(reader.error)
        return response


def _swapped(text: str, replacements: Mapping[str, str]) -> str:
    """A text of under 8 characters, such as the key of a local server, is no secret and may be any word."""
    for old, new in replacements.items():
        text = text.replace(old, new) if len(old) >= 8 else text
    return text


def _end_to_end(headers: Mapping[str, str]) -> Sequence[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in _OF_ONE_HOP]


def _proxy_for(url: URL) -> str | None:
    """The operator's own proxy. A server on this machine is never reached through it."""
    is_local = url.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(url.host or "")
    return None if is_local else getproxies().get(url.scheme)


def _message_in(words: str) -> str:
    found: Any = words
    with suppress(ValueError, RecursionError):
        found = json.loads(words)
        while isinstance(found, dict | list) and found:
            found = found[0] if isinstance(found, list) else found.get("error") or found.get("message") or words
    return str(found)[:1000]


def _error(status: int, message: str) -> web.Response:
    """An error in a form that the clients of all three providers read."""
    error = {"code": status, "type": "invalid_request_error" if status < 500 else "api_error", "message": message}
    return web.json_response({"type": "error", "error": error}, status=status)
