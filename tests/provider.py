"""A mock model provider on loopback, in the wire formats of Anthropic, OpenAI and Google.

In each phase its model reads a file of the packet, runs one shell command, and ends. It counts what it bills.
"""

import json
import re
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sprints import green_plan

INPUT, CACHED, OUTPUT = 1000, 300, 50
WRITTEN, THINKING = 100, 20  # of the input and of the output
ERRORS = {
    "credit": (400, "Your credit balance is too low to access the API."),
    "overflow": (400, "This model's maximum context length is 8192 tokens: prompt is too long."),
}
ANSWER = '{"claims": {"forecast": 0.5, "passing": []}}'
SHELL = f"echo '{ANSWER}' > .m2000/answer.json; cargo --version; echo m2000 is at $(command -v m2000)"
FINAL = "That is all for this phase."


class Provider(ThreadingHTTPServer):
    """`failures` holds HTTP statuses, or names of ERRORS, by phase. A phase fails until it is taken out."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.failures, self.billed, self.bodies, self._steps = {}, Counter(), {}, Counter()
        self.keys = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_move(self, body, text):
        """An HTTP status, a tool call as (name, arguments), or text."""
        phase = int(max(re.findall(r"# 2000m(?: season)?: (?:release|phase) (\d+) of", text) or ["0"]))
        if phase in self.failures:
            self._steps[phase] = 0
            return self.failures[phase]
        self.billed[phase] += 1
        self.bodies[phase] = text
        names = set(re.findall(r'"name": "(\w+)"', json.dumps(body.get("tools", []))))
        is_doctor = "m2000-doctor" in text
        if "SEARCH/REPLACE" in text or "file listing" in text:
            answer = re.findall(r"\b[0-9a-f]{16}\b(?=\\\")", text)[-1] if is_doctor else ANSWER
            return f".m2000/answer.json\n```\n<<<<<<< SEARCH\n=======\n{answer}\n>>>>>>> REPLACE\n```\n"
        if not names:
            return "Ready."
        file = ".m2000/inputs/rules.md" if "2000m season" in text else ".m2000/inputs/protocol.md"
        shell = next(name for name in ("Bash", "bash", "run_shell_command", "exec_command") if name in names)

        def run(command):
            return shell, {"cmd": command} if shell == "exec_command" else {"command": command}

        reads = {"Read": "file_path", "read_file": "file_path", "read": "filePath"}
        read = next(((name, {key: file}) for name, key in reads.items() if name in names), run(f"head -n 5 {file}"))
        last = run("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT") if names == {"bash"} else FINAL
        self._steps[phase] += 1
        return [read, run("cp .m2000/inputs/* .m2000/answer.json" if is_doctor else SHELL), last][
            min(self._steps[phase], 3) - 1
        ]


class ChatProvider(Provider):
    """For `sprint-green` on the variant calibration-1. In each chat its model makes the `moves` for it, and ends.

    A request without a chat's message, such as a subagent's, is billed to the chat before it.
    """

    def __init__(self, moves):
        super().__init__()
        self.moves, self.chats_seen, self.others, self._chat = moves, {}, [], 0

    def next_move(self, body, text):
        marks = [json.dumps(chat.lines[2].text)[3:-1] for chat in green_plan().chats]
        chats = [number for number, mark in enumerate(marks, start=1) if mark in text]
        self._chat = chat = chats[-1] if chats else self._chat
        if chat in self.failures:
            self._steps[chat] = 0
            return self.failures[chat]
        self.billed[chat] += 1
        if (
            not chats
            or "SIDE-JOB" in json.dumps((body.get("messages") or body.get("contents") or body.get("input"))[-1])[-300:]
        ):
            self.others.append(text)
            return "Ready."
        self.bodies[chat], self.chats_seen[chat] = text, chats
        self._steps[chat] += 1
        is_mini = "COMPLETE_TASK_AND_SUBMIT" in text
        last = ("bash", {"command": "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"}) if is_mini else FINAL
        return [*self.moves(chat, text), last][: self._steps[chat]][-1]

    def begin_again(self):
        self._steps.clear()


def shell_call(text, command):
    """A call of whichever shell the request offers."""
    name = next(name for name in ("Bash", "bash", "run_shell_command", "exec_command") if f'"name": "{name}"' in text)
    return name, {"cmd": command} if name == "exec_command" else {"command": command}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(404, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        forms = {"/messages": _anthropic, "/responses": _responses, "/completions": _chat, "ontent": _google}
        form = next((form for end, form in forms.items() if self.path.partition("?")[0].endswith(end)), None)
        move = self.server.next_move(body, json.dumps(body)) if form else 404
        headers = (self.headers.get(name, "") for name in ("x-api-key", "x-goog-api-key", "authorization"))
        self.server.keys |= {value.removeprefix("Bearer ") for value in headers if value}
        if isinstance(move, int) or move in list(ERRORS):
            move, message = ERRORS.get(move, (move, "The mock refuses."))
            kinds = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
            error = {"code": move, "type": kinds.get(move, "api_error"), "message": message}
            return self._send(move, {"type": "error", "error": error})
        streams = body.get("stream") or "stream" in self.path
        events = form(move, f"call_{self.server.billed.total()}", body.get("model"), streams)
        if not streams:
            return self._send(200, events[0])
        lines = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
        return self._send(200, "".join(lines) + "data: [DONE]\n\n" * (form is _chat), "text/event-stream")

    def _send(self, status, content, kind="application/json"):
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(data)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


def _anthropic(move, call, model, streams):
    usage = {"input_tokens": INPUT - CACHED - WRITTEN, "cache_read_input_tokens": CACHED, "output_tokens": OUTPUT}
    usage["cache_creation_input_tokens"] = WRITTEN
    if isinstance(move, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": move}, "end_turn"
    else:
        block, stop = {"type": "tool_use", "id": call, "name": move[0], "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(move[1])}
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": model, "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT}},
        {"type": "message_stop"},
    ]


def _responses(move, call, model, streams):
    usage = {"input_tokens": INPUT, "input_tokens_details": {"cached_tokens": CACHED}, "output_tokens": OUTPUT}
    usage["output_tokens_details"] = {"reasoning_tokens": THINKING}
    if isinstance(move, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": move}]}
    else:
        item = {
            "type": "function_call",
            "call_id": call,
            "name": move[0].rpartition(".")[2],
            "arguments": json.dumps(move[1]),
        }
        item |= {"namespace": move[0].rpartition(".")[0]} if "." in move[0] else {}
    return [
        {"type": "response.created", "response": {"id": call, "model": model}},
        {"type": "response.output_item.done", "output_index": 0, "item": {"id": f"item_{call}", **item}},
        {"type": "response.completed", "response": {"id": call, "usage": {**usage, "total_tokens": INPUT + OUTPUT}}},
    ]


def _chat(move, call, model, streams):
    usage = {"prompt_tokens": INPUT, "prompt_tokens_details": {"cached_tokens": CACHED}, "completion_tokens": OUTPUT}
    usage["completion_tokens_details"] = {"reasoning_tokens": THINKING}
    message, stop = {"role": "assistant", "content": move}, "stop"
    if not isinstance(move, str):
        function = {"name": move[0], "arguments": json.dumps(move[1])}
        calls = [{"index": 0, "id": call, "type": "function", "function": function}]
        message, stop = {"role": "assistant", "content": "Next step.", "tool_calls": calls}, "tool_calls"
    choice = {"index": 0, "delta" if streams else "message": message, "finish_reason": stop}
    kind = "chat.completion.chunk" if streams else "chat.completion"
    reply = {"id": call, "object": kind, "created": 1, "model": model, "choices": [choice]}
    return [{**reply, "usage": {**usage, "total_tokens": INPUT + OUTPUT}}]


def _google(move, call, model, streams):
    usage = {"promptTokenCount": INPUT, "cachedContentTokenCount": CACHED, "candidatesTokenCount": OUTPUT - THINKING}
    usage["thoughtsTokenCount"] = THINKING
    part = {"text": move} if isinstance(move, str) else {"functionCall": {"name": move[0], "args": move[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {**usage, "totalTokenCount": INPUT + OUTPUT}}]
