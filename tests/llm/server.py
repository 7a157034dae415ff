"""A scripted model on loopback, which speaks OpenAI's, Anthropic's and Gemini's protocols."""

import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import NamedTuple

from threatloom.engines.llm import control
from threatloom.engines.llm.templates import prompt

TASKS = [
    file.name.removesuffix(".md")
    for file in (files("threatloom.engines.llm") / "prompts").iterdir()
    if file.name.endswith(".md")
]
_FINISHES = {
    "stop": ("end_turn", "STOP"),
    "length": ("max_tokens", "MAX_TOKENS"),
    "content_filter": ("refusal", "SAFETY"),
}


class Raw(NamedTuple):
    """A reply as it goes on the wire, for faults."""

    text: str = ""
    status: int = 200
    finish: str = "stop"
    headers: tuple = ()
    delay: float = 0
    error: tuple = ()
    read: int = 0


class Seen(NamedTuple):
    task: str
    turns: list
    body: dict
    headers: dict
    time: float


def each(answer):
    """A script that answers every question of a batch."""
    return lambda given: {key: answer(question) for key, question in given["questions"].items()}


CONTROL = {"control": each(lambda question: "no")}


class Server(ThreadingHTTPServer):
    """`script[task]` is a reply, or makes one from the input. `faults[task]` are served first.

    The control question is the task "control", which is answered rightly unless scripted.
    """

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.faults, self.seen = CONTROL | script, defaultdict(list), []
        self.busy = self.busiest = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that time out hang up."""

    def asked(self, task):
        return [seen for seen in self.seen if seen.task == task]

    def heard(self):
        return json.dumps([seen.body for seen in self.seen])

    def reply(self, body, headers):
        instructions, turns = _conversation(body)
        task = next(task for task in TASKS if instructions.endswith(f"\n\n{prompt(task)}"))
        task = "control" if control.PASSAGE in turns[0] else task
        with self.lock:
            self.seen.append(Seen(task, turns, body, headers, time.monotonic()))
            reply = self.faults[task].pop(0) if self.faults[task] else self.script[task]
            self.busy += 1
            self.busiest = max(self.busiest, self.busy)
        if callable(reply):
            reply = reply(json.loads(next(turn for turn in turns[::-2] if turn.startswith("{"))))
        reply = reply if isinstance(reply, Raw) else Raw(json.dumps(reply))
        time.sleep(reply.delay)
        with self.lock:
            self.busy -= 1
        return reply, len(instructions + "".join(turns)) // 4, len(reply.text) // 4


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _conversation(body):
    if "contents" in body:
        turns = [_text(turn["parts"]) for turn in body["contents"]]
        return _text(body["systemInstruction"]["parts"]), turns
    turns = [_text(message["content"]) for message in body["messages"]]
    return (_text(body["system"]), turns) if "system" in body else (turns[0], turns[1:])


def _envelope(path, reply, sent, received):
    if reply.status != 200:
        return {"error": {"code": reply.status, "message": reply.text} | dict(reply.error)}
    sent = reply.read or sent
    anthropic, gemini = _FINISHES[reply.finish]
    if "generateContent" in path:
        content = {"role": "model", "parts": [{"text": reply.text}]}
        return {
            "candidates": [{"content": content, "finishReason": gemini}],
            "usageMetadata": {"promptTokenCount": sent, "candidatesTokenCount": received},
        }
    if "/messages" in path:
        return {
            "id": "m", "type": "message", "role": "assistant", "model": "scripted",
            "content": [{"type": "text", "text": reply.text}], "stop_reason": anthropic,
            "usage": {"input_tokens": sent, "output_tokens": received},
        }  # fmt: skip
    message = {"role": "assistant", "content": reply.text}
    return {
        "id": "c", "object": "chat.completion", "created": 1, "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish}],
        "usage": {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": 0},
    }  # fmt: skip


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply, *tokens = self.server.reply(body, dict(self.headers))
        is_bare = reply.finish == "bare"
        content = (
            reply.text if is_bare else json.dumps(_envelope(self.path, reply, *tokens))
        ).encode()
        self.send_response(reply.status)
        for name, value in (dict(reply.headers) or {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
