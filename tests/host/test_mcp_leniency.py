"""The client against servers written by hand, with the slips that those have. As a program it is a stdio server."""

import asyncio
import contextlib
import json
import queue
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

ROWS = {"rows": [1, 2]}
RESULTS = {
    "summary": {"content": [{"type": "text", "text": "Найдено: 2"}], "structuredContent": ROWS},
    "twice": {"content": [{"type": "text", "text": json.dumps(ROWS, indent=1)}], "structuredContent": ROWS},
    "wrapped": {"content": [{"type": "text", "text": "да"}], "structuredContent": {"result": "да"}},
    "misses": {"content": [{"type": "text", "text": "готово"}]},
}
TOOLS = [
    {"name": "summary"},
    {"name": "twice", "inputSchema": {}},
    {"name": "wrapped", "inputSchema": {"type": "object", "properties": [], "required": None}},
    {"name": "misses", "inputSchema": {"type": "object"}, "outputSchema": {"type": "object", "required": ["id"]}},
]


def answer(data):
    request = json.loads(data.decode())
    if "id" not in request:
        return b""
    about = {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "а", "version": "1"},
    }
    results = {"initialize": about, "tools/list": {"tools": TOOLS}}
    result = results.get(request["method"]) or RESULTS[request["params"]["name"]]
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = answer(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/messages":
            self.server.events.put(body)
        status = {"/sse": 405, "/messages": 202}.get(self.path, 200 if body else 202)
        body = b"\xef\xbb\xbf" + body if status == 200 else b""
        self.start(status, "application/json", len(body))
        self.wfile.write(body)

    def do_GET(self):
        if self.path != "/sse":
            self.start(405, "text/plain", 0)
            return
        self.start(200, "text/event-stream", None)
        self.wfile.write(b"event: endpoint\ndata: /messages\n\n")
        for body in filter(None, iter(self.server.events.get, None)):
            self.wfile.write(b"event: message\ndata: " + body + b"\n\n")

    def start(self, status, kind, length):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def web_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.events = queue.Queue()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.events.put(None)
            server.shutdown()


@pytest.mark.parametrize("way", ["stdio", "/mcp", "/sse"])
async def test_a_servers_slips_lose_no_answer(tmp_path, way):
    from agent_profile.host.mcp.config import ServerConfig
    from agent_profile.host.mcp.connection import Connection

    with web_server() as address:
        entry = {"command": sys.executable, "args": [__file__]} if way == "stdio" else {"url": address + way}
        connection = Connection(ServerConfig.of("own", {**entry, "requestTimeoutMs": 10_000}, {}, tmp_path))
        try:
            texts = [(await connection.call(name, {})).text for name in RESULTS]
        finally:
            await connection.close()
    assert texts == ['Найдено: 2\n{"rows": [1, 2]}', json.dumps(ROWS, indent=1), "да", "готово"]


async def test_a_server_that_dies_while_idle_is_noticed(tmp_path, monkeypatch):
    from agent_profile.host.mcp import config, connection

    monkeypatch.setattr(connection, "_IDLE_SECONDS", 0.05)
    with web_server() as address:
        watched = connection.Connection(config.ServerConfig.of("own", {"url": f"{address}/mcp"}, {}, tmp_path))
        assert await watched.ready()
    try:
        async with asyncio.timeout(30):
            while watched.state == "running":
                await asyncio.sleep(0.02)
    finally:
        await watched.close()


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        if reply := answer(line):
            sys.stdout.buffer.write(b"\xef\xbb\xbf" + reply + b"\n")
            sys.stdout.buffer.flush()
