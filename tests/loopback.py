"""A real HTTP server on loopback that stands in for feeds and services."""

import json
import socket
import sys
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def free_port():
    """It is left in TIME_WAIT, so for a minute a server can bind it by number but is never given it by chance."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        site, parts = self.server.site, urlsplit(self.path)
        if site.dropping:
            return
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        asked = Asked(self.command, parts.path, dict(parse_qsl(parts.query)), self.headers, sent)
        site.requests.append(asked)
        status, headers, body = site.routes.get(parts.path, lambda asked: (404, {}, b""))(asked)
        if isinstance(body, dict | list):
            headers, body = {"Content-Type": "application/json", **headers}, json.dumps(body)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        # A client that hangs up is often the very thing under test.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)


class Site:
    def __init__(self, host="127.0.0.1"):
        self.routes, self.requests, self.dropping = {}, [], False
        self.server = Server((host, 0), Handler)
        self.server.site = self
        self.url = f"http://{host}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def route(self, path, answer):
        """`answer` takes what was asked and returns (status, headers, body). Gives the URL."""
        self.routes[path] = answer
        return self.url + path

    def serve(self, path, body=b"", status=200, headers=None):
        """`body` is bytes, text, or a dict or list to send as JSON. Gives the URL."""
        return self.route(path, lambda asked: (status, headers or {}, body))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()
