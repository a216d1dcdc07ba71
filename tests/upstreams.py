"""A plain mock of a provider, which gives whatever replies a test lines up."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from m2000.conductor import limits

KEY = "sk-made-up-0123456789abcdef"
REPLY = {"model": "gpt-4o", "choices": [], "usage": {"prompt_tokens": 16_000, "completion_tokens": 1000}}  # 5 cents


class Upstream(ThreadingHTTPServer):
    """It gives the `replies` in turn, and then `REPLY`. A reply is a status, a body and headers, or a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address, self.replies, self.seen = f"http://127.0.0.1:{self.server_port}/v1", [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        self.server.seen.append((self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.replies.pop(0) if self.server.replies else (200, REPLY, {})
        if callable(reply):
            return reply(self)
        return self.start(reply[0], reply[2]).write(json.dumps(reply[1]).encode())

    def start(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile


def error(status, message, **headers):
    return status, {"error": {"message": message}}, headers


@pytest.fixture
def upstream(monkeypatch):
    with Upstream() as server:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", server.address)
        monkeypatch.setattr(limits, "FIRST_PAUSE", 0)
        yield server
        server.shutdown()
