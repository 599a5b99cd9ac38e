"""An endpoint on loopback that answers at once. The model "N" calls `add` N times, then ends."""

import json
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

ANSWER = "All added."


def next_message(request: dict[str, Any]) -> dict[str, Any]:
    done = json.dumps(request["messages"]).count(
        "sum="
    )  # this counts results in any client's format
    name, args = "add", {"a": done, "b": 1}
    if done >= int(request["model"]):
        if not any(tool["function"]["name"] == "final_answer" for tool in request["tools"]):
            return {"role": "assistant", "content": ANSWER}
        name, args = "final_answer", {"answer": ANSWER}  # type: ignore[dict-item]
    function = {"name": name, "arguments": json.dumps(args)}
    call = {"index": 0, "id": f"call_{done}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = next_message(request)
        streams = request.get("stream")
        choice = {"index": 0, "delta" if streams else "message": message}
        choice["finish_reason"] = "tool_calls" if "tool_calls" in message else "stop"
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": request["model"]}
        text = json.dumps({**head, "choices": [choice], "usage": usage})
        body = (f"data: {text}\n\ndata: [DONE]\n\n" if streams else text).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()
