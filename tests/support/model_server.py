"""A scripted model service on loopback, as strict as the real ones, for tests and benchmarks.

    with ModelServer([call("read", path="a.bsl"), "Готово"]) as server:
        server.install(home)  # models.json and settings.json now point here
        ...
        assert "Процедура" in server.requests[1].last

By hand: ``python -m tests.support.model_server HOME [REPLIES.json]`` serves until it is stopped.
"""

import json
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import model_wire

APIS = tuple(model_wire.PATHS.values())
KEY = "test-key-0123456789"


@dataclass
class Call:
    name: str
    arguments: dict | str = field(default_factory=dict)  # a string is sent as it is, broken or not
    id: str = ""


@dataclass
class Reply:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    thinking: str = ""
    length: bool = False  # stopped by the output limit
    input_tokens: int | None = None  # cached ones included; by default counted from the request
    output_tokens: int = 20
    cached_tokens: int = 0
    chunk: int = 16  # characters in one delta
    delay: float = 0.0  # seconds between events
    hold: threading.Event | None = None  # the stream stalls after its first delta until this is set
    ping: bytes = b""  # a frame that is sent again and again while the stream stalls
    broken: str = ""  # half-way the stream is "cut", just "ends", sends "garbage" or an "error" event
    status: int = 200  # any other is an HTTP error whose message is ``text``
    headers: dict = field(default_factory=dict)
    raw: str | None = None  # the whole body, instead of all the above


def call(name, /, **arguments):
    return Reply(calls=[Call(name, arguments)])


def error(status, message="The server had an error", **headers):
    return Reply(message, status=status, headers={name.replace("_", "-"): value for name, value in headers.items()})


def overflow():
    return error(400, "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.")


@dataclass
class Received:
    """One request. ``system``, ``turns`` and ``tools`` read the same whichever API carried it."""

    api: str
    body: dict
    headers: dict  # names in lower case

    @property
    def system(self):
        return model_wire.system_of(self.api, self.body)

    @property
    def turns(self):
        """``(role, text)`` pairs; the role is user, assistant or tool."""
        return model_wire.turns_of(self.api, self.body)

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]

    @property
    def last(self):
        """All that was added since the model last spoke."""
        turns = self.turns
        start = max((number + 1 for number, (role, _) in enumerate(turns) if role == "assistant"), default=0)
        return "\n".join(text for _, text in turns[start:])

    @property
    def results(self):
        return [text for role, text in self.turns if role == "tool"]

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)


class ModelServer:
    """``script`` is a list of replies (``Reply``, text, or a function of ``Received``) or one such function.

    A request that a real service would refuse gets HTTP 400 or 401, takes no reply and is listed in ``rejected``.
    A model whose id holds "deepseek" must be sent its ``reasoning_content`` back; "claude-sonnet-5-6" and its like
    bind thinking to all that came before it. With ``key_header``, the key is read from that header alone.
    ``pages`` maps other paths, such as ``/v1/models``, to their JSON; ``tls`` is a server ``SSLContext``.
    """

    def __init__(self, script=(), *, key=KEY, pages=None, tls=None, key_header=""):
        self.script: list | Callable = script if callable(script) else list(script)
        self.key = key
        self.key_header = key_header
        self.public: set[str] = set()  # paths that need no key
        self.pages = {"/v1/models": {"data": [{"id": "scripted"}]}} if pages is None else pages
        self.requests: list[Received] = []
        self.rejected: list[str] = []
        self.holding = threading.Event()  # set once a reply waits on its ``hold``
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def install(self, home, api="openai-completions", *, provider="test", model="scripted", **fields):
        """Make this the profile's default model. ``fields`` go into its entry: ``contextWindow=8000``."""
        entry = {"id": model, "reasoning": True, "input": ["text", "image"], "contextWindow": 200_000, **fields}
        url = self.url if api == "anthropic-messages" else f"{self.url}/v1"
        Path(home).mkdir(parents=True, exist_ok=True)
        models, settings = Path(home, "models.json"), Path(home, "settings.json")
        providers = _read(models).get("providers", {})
        providers[provider] = {"baseUrl": url, "api": api, "apiKey": self.key, "models": [entry]}
        models.write_text(json.dumps({"providers": providers}), encoding="utf-8")
        defaults = {"defaultProvider": provider, "defaultModel": model}
        settings.write_text(json.dumps(_read(settings) | defaults), encoding="utf-8")

    def answer(self, request):
        """The reply, and the number of the request."""
        if problem := model_wire.fault_in(request.api, request.body):
            self.rejected.append(problem)
            return error(400, problem), 0
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            if callable(self.script):
                reply = self.script
            else:
                reply = self.script.pop(0) if self.script else error(400, "The script has no more replies")
        reply = reply(request) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply, number


def _read(path):
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def handle(self):
        try:
            super().handle()
        except OSError:  # A cancelled client hangs up.
            self.close_connection = True

    def do_GET(self):
        self.route({})

    def do_POST(self):
        self.route(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def route(self, body):
        server, path = self.server.owner, self.path.partition("?")[0].removeprefix(self.absolute_origin())
        key = self.headers.get("x-api-key") or self.headers.get("Authorization", "").partition(" ")[2]
        if server.key_header:
            key = self.headers.get(server.key_header)
        if server.key and key != server.key and path not in server.public:
            server.rejected.append("bad key")
            self.fail(error(401, f"Incorrect API key provided: {key}"))
        elif path in server.pages:
            self.send(200, json.dumps(server.pages[path]), {})
        elif path not in model_wire.PATHS:
            self.fail(error(404, "Not Found"))
        else:
            request = Received(model_wire.PATHS[path], body, {k.lower(): v for k, v in self.headers.items()})
            reply, number = server.answer(request)
            if reply.raw is not None:
                self.send(reply.status, reply.raw, reply.headers)
            elif reply.status != 200:
                self.fail(reply)
            else:
                self.stream(reply, model_wire.events(request, reply, number))

    def absolute_origin(self):
        """A client that takes this server for its proxy asks for a whole URL."""
        return f"http://{self.headers['Host']}"

    def fail(self, reply):
        body = {"type": "error", "error": {"type": "api_error", "message": reply.text}}
        self.send(reply.status, json.dumps(body), reply.headers)

    def send(self, status, text, headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, str(value))
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def stream(self, reply, events):
        server = self.server.owner
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        frames = [model_wire.frame(event) for event in events]
        deltas = [number for number, event in enumerate(events) if model_wire.is_delta(event)] or [0]
        if reply.broken:
            frames[deltas[len(deltas) // 2] + 1 :] = model_wire.BREAKS[reply.broken]
        for number, frame in enumerate(frames):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(frame), frame))
            if reply.hold and number == deltas[0]:
                server.holding.set()
                while not reply.hold.wait(0.02) and not server.closing.is_set():
                    if reply.ping:
                        self.wfile.write(b"%x\r\n%s\r\n" % (len(reply.ping), reply.ping))
            if reply.delay:
                server.closing.wait(reply.delay)
        if reply.broken == "cut":
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")


def _serve(home, replies=None):
    """``replies`` is a JSON list of texts and of objects with the fields of ``Reply``. Without it, an echo."""

    def parsed(item):
        if isinstance(item, str):
            return item
        return Reply(**item | {"calls": [Call(**fields) for fields in item.get("calls", [])]})

    script = [parsed(item) for item in _read(Path(replies))] if replies else lambda request: request.last
    with ModelServer(script) as server:
        server.install(home)
        print(server.url, flush=True)
        server.closing.wait()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
