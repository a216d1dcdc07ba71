"""What the meter adds to a request, and to each chunk of a streamed reply.

The provider is a mock on loopback. It and the tool each have a process of their own, as in a run.
"""

import http.client
import json
import multiprocessing
import socket
import time
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median

from m2000.agents.loading import RequestWatch, SetUpParts
from m2000.agents.meter.proxy import Meter, Route
from m2000.agents.meter.tally import MeterTally
from m2000.conductor.entrant.metering import Budget

REQUESTS, CHUNKS, PAUSE = 200, 5, 0.005
TOKEN = "sk-run-0123456789"

# A chat of about 50,000 tokens.
BODY = json.dumps({"model": "gpt-5", "messages": [{"role": "user", "content": "word " * 200}] * 200}).encode()


class Provider(BaseHTTPRequestHandler):
    """Each chunk holds the time at which it was sent."""

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for _ in range(CHUNKS):
            event = {"sent": time.perf_counter(), "usage": {"prompt_tokens": 50_000, "completion_tokens": 5}}
            self.wfile.write(f"data: {json.dumps(event)}\n".encode())
            time.sleep(PAUSE)


def timings(port: int) -> tuple[list[float], list[float]]:
    """In milliseconds: each whole request, and how late each chunk came."""
    whole, late = [], []
    for _ in range(REQUESTS):
        connection, began = http.client.HTTPConnection("127.0.0.1", port), time.perf_counter()
        connection.request("POST", "/openai/chat/completions", BODY, {"Authorization": f"Bearer {TOKEN}"})
        for line in connection.getresponse():
            late.append(1000 * (time.perf_counter() - json.loads(line[5:])["sent"]))
        whole.append(1000 * (time.perf_counter() - began))
        connection.close()
        time.sleep(PAUSE)
    return whole, late


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as provider, ProcessPoolExecutor(1) as tool:
        multiprocessing.get_context("fork").Process(target=provider.serve_forever, daemon=True).start()
        direct, _ = tool.submit(timings, provider.server_port).result()
        routes = {"openai": Route(f"http://127.0.0.1:{provider.server_port}", {TOKEN: "sk-made-up"})}
        tally, watch = MeterTally(), RequestWatch(SetUpParts({"AGENTS.md": "Never found."}))
        with Meter(routes, tally, Budget(tally, lambda: 10**6).refusal, watch.take).serving() as port:
            metered, late = tool.submit(timings, port).result()
    print(f"the meter adds {median(metered) - median(direct):.1f} ms to a request of {len(BODY) / 1000:.0f} kB")
    print(f"a chunk comes {median(late):.1f} ms after it was sent, and {max(late):.1f} ms at the most")
