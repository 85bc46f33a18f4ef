"""GigaChat on loopback: the shapes of its Python SDK 0.2.3, and the refusals that its users have reported."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

KEY = "Y2xpZW50LWlkOmNsaWVudC1zZWNyZXQ="


class GigaChatServer:
    """Each reply is a text, or a function's name and arguments. ``token`` is the only one that is still good."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.bodies = []
        self.scopes = []
        self.token = ""
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        url = f"http://127.0.0.1:{self._http.server_port}"
        self.entry = {"baseUrl": f"{url}/v1", "authUrl": f"{url}/api/v2/oauth"}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        models = [{"id": "GigaChat-2", "type": "chat"}, {"id": "Embeddings", "type": "embedder"}]
        if self.admitted():
            self.send(200, json.dumps({"object": "list", "data": models}))

    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/api/v2/oauth":
            self.issue_token(parse_qs(content))
        elif self.admitted():
            body = json.loads(content)
            if fault := _fault_in(body):
                self.refuse(422, fault)
            else:
                self.server.owner.bodies.append(body)
                self.stream(self.server.owner.replies.pop(0))

    def issue_token(self, form):
        server = self.server.owner
        if uuid.UUID(self.headers["RqUID"]).version != 4 or self.headers["Authorization"] != f"Basic {KEY}":
            self.refuse(400, "Can't decode 'Authorization' header")
            return
        server.scopes += form["scope"]
        server.token = f"token-{uuid.uuid4()}"
        self.send(200, json.dumps({"access_token": server.token, "expires_at": 0}))

    def admitted(self):
        known = self.headers["Authorization"] == f"Bearer {self.server.owner.token}"
        if not known:
            self.refuse(401, "Token has expired")
        return known

    def stream(self, reply):
        if isinstance(reply, str):
            choices = [{"delta": {"role": "assistant", "content": reply}}, {"delta": {}, "finish_reason": "stop"}]
        else:
            delta = {"content": "", "function_call": {"name": reply[0], "arguments": reply[1]}}
            choices = [{"delta": delta | {"functions_state_id": "state-1"}, "finish_reason": "function_call"}]
        events = [{"choices": [choice | {"index": 0}], "object": "chat.completion"} for choice in choices]
        events[-1]["usage"] = {"prompt_tokens": 30, "completion_tokens": 5, "precached_prompt_tokens": 70}
        self.send(
            200, "".join(f"data: {text}\n\n" for text in (*map(json.dumps, events), "[DONE]")), "text/event-stream"
        )

    def refuse(self, status, message):
        self.send(status, json.dumps({"status": status, "message": message}))

    def send(self, status, text, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


def _fault_in(body):
    messages = body["messages"]
    for message, following in zip(messages, [*messages[1:], {}], strict=True):
        if message["role"] not in ("system", "user", "assistant", "function") or not isinstance(
            message["content"], str
        ):
            return "invalid message"
        if call := message.get("function_call"):
            if not isinstance(call["arguments"], dict):
                return "Your request contains invalid JSON syntax."
            if (following.get("role"), following.get("name")) != ("function", call["name"]):
                return "Invalid params: every assistant function call must have a result in history"
        if message["role"] == "function" and not message["content"].startswith("{"):
            return "INVALID_PARAMS: invalid function result for function json string"
    return next(filter(None, (_schema_fault(item["parameters"]) for item in body.get("functions", ()))), None)


def _schema_fault(schema):
    if not isinstance(schema.get("type"), str) or "anyOf" in schema:
        return "Field 'type' is missing"
    if schema["type"] == "object" and "properties" not in schema:
        return "Field 'properties' is missing"
    inner = [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]
    return next(filter(None, map(_schema_fault, inner)), None)
