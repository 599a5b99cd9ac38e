"""An OpenAI-compatible server on loopback, which refuses what real providers refuse."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A response, exactly as given. A list of parts is sent piece by piece."""

    body: object
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)


def refusal(status, message, **more):
    return Raw(json.dumps({"error": {"message": message, **more}}), status)


def whole(message, finish="stop"):
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
    usage = {"prompt_tokens": 11, "completion_tokens": 5}
    return Raw(json.dumps({"model": "mock-1", "choices": [choice], "usage": usage}))


def delta(finish=None, **fields):
    return {"model": "mock-1", "choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def sse(chunk):
    return f"data: {chunk if isinstance(chunk, str) else json.dumps(chunk, ensure_ascii=False)}\n\n"


def stream(*chunks):
    return Raw([sse(chunk) for chunk in chunks], content_type="text/event-stream")


def text(words):
    pieces = [delta(content=words[start : start + 7]) for start in range(0, len(words), 7)]
    usage = {"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 5}}
    return stream(*pieces, delta("stop"), usage, "[DONE]")


def call(name, arguments, id="id-1", **more):
    return {
        "id": id,
        "type": "function",
        "function": {"name": name, "arguments": arguments},
        **more,
    }


def calls(*tool_calls, **message):
    return whole({"content": None, "tool_calls": list(tool_calls), **message}, "tool_calls")


class Endpoint(ThreadingHTTPServer):
    """A mock server. Each of its `replies` is text, a Raw, or a function from a body to either."""

    key = "sk-mock-0123456789abcdef"
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.bodies, self.keys_seen = [], [], []
        self.paths, self.headers_seen = [], []
        self.always = None  # a reply for when `replies` has run out
        self.models = ["mock-1"]
        self.pages = {}  # other JSON to GET, by path
        self.name = "mock"
        self.needs_reasoning = False
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        pass  # clients hang up on purpose in these tests

    def answer(self, body):
        self.bodies.append(body)
        if complaint := self.complaint_about(body):
            return refusal(400, complaint)
        reply = self.replies.pop(0) if self.replies else self.always
        reply = reply(body) if callable(reply) else reply
        return text(reply) if isinstance(reply, str) else reply or refusal(418, "no reply left")

    def complaint_about(self, body):
        if [name for name, value in body.items() if value in (None, [])]:
            return "null or an empty list is not allowed"
        names = [tool["function"]["name"] for tool in body.get("tools", [])]
        unanswered, seen = [], set()
        for message in body["messages"]:
            if message["role"] == "tool":
                if message["tool_call_id"] not in unanswered:
                    return "a result answers no call"
                unanswered.remove(message["tool_call_id"])
                continue
            if unanswered:
                break
            for tool_call in message.get("tool_calls", []):
                if not tool_call["id"] or tool_call["id"] in seen:
                    return "a call's id is empty or used twice"
                if self.needs_reasoning and "reasoning_content" not in message:
                    return "Missing reasoning_content field in the assistant message"
                json.loads(tool_call["function"]["arguments"])
                names.append(tool_call["function"]["name"])
                unanswered.append(tool_call["id"])
                seen.add(tool_call["id"])
        if unanswered:
            return "a call has no result"
        if not all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in names):
            return "a function's name is illegal"
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        known = {"/v1/models": {"data": [{"id": name} for name in self.server.models]}}
        found = (known | self.server.pages).get(self.path.partition("?")[0])
        self._send(Raw(json.dumps(found)) if found else Raw("Not Found", 404, "text/plain"))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.keys_seen.append(self.headers["authorization"].removeprefix("Bearer "))
        self.server.paths.append(self.path)
        self.server.headers_seen.append(self.headers)
        is_chat = self.path.partition("?")[0] == "/v1/chat/completions"
        self._send(self.server.answer(body) if is_chat else Raw("Not Found", 404, "text/plain"))

    def _send(self, raw):
        self.send_response(raw.status)
        for name, value in {"content-type": raw.content_type, **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for part in [raw.body] if isinstance(raw.body, str | bytes) else raw.body:
            self.wfile.write(part if isinstance(part, bytes) else part.encode())

    def version_string(self):
        return self.server.name

    def log_message(self, *args):
        pass
