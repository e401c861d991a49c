"""The real binary on free ports, and the script as a process."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/computer-chess"
SKILL = ROOT / "skill/computer-chess"
# No keys, no proxies and no base URLs.
CLEAN = {"PATH": os.environ["PATH"], "CHESS_KEYS": "env", "PYTHONUTF8": "1"}
NOTES = ["--chat", "hi", "--tactical", "secret tactics", "--strategic", "secret plan"]
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


def serve_flags(folder):
    return ["--api-port", "0", "--viewer-port", "0", "--data-dir", str(folder / "data")]


def fetch(url, body=None, token=None, headers=None):
    request = Request(url, None if body is None else json.dumps(body).encode(), headers or {})
    request.add_header("User-Agent", "Mozilla/5.0")
    if token:
        request.add_header("Authorization", f"Bearer {token}")
    with build_opener(ProxyHandler({})).open(request, timeout=90) as response:
        text = response.read().decode()
        return json.loads(text) if response.headers.get_content_type() == "application/json" else text


def python(*arguments, env=None, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=CLEAN | (env or {}), capture_output=True, text=True, timeout=1200, check=False, **options
    )


class Server:
    def __init__(self, process, is_open):
        self.url, self.viewer = ("http://" + process.stdout.readline().split("/")[2] for _ in range(2))
        if is_open:
            self.call("/api/game/eval-quality", {"quality": "off"})

    def call(self, path, body=None, token=None):
        return fetch(self.url + path, body, token)

    def person_plays(self, move):
        fetch(f"{self.viewer}/game/move", {"move": move})

    def script(self, *arguments, env=None):
        return python(SKILL / "scripts/chess.py", *arguments, env={"CHESS_API": self.url} | (env or {}))

    def run(self, *arguments):
        """The lines that the script prints when it succeeds."""
        done = self.script(*arguments)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    def refused(self, *arguments):
        """The one line with which the script fails."""
        done = self.script(*arguments)
        assert (done.returncode, done.stdout) == (1, "")
        (line,) = done.stderr.splitlines()
        return line


@contextmanager
def serving(folder, *flags):
    with subprocess.Popen(
        [BINARY, *serve_flags(folder), *flags], env=CLEAN, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Server(process, "--access-token" not in flags)
        finally:
            process.kill()


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path) as running:
        yield running


@contextmanager
def stand_in(answer):
    """A local server. `answer` takes the path, headers and body, and gives JSON, a status, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if (reply := answer(self.path, self.headers, json.loads(body or "null"))) is not None:
                self.send_response(reply if isinstance(reply, int) else 200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()
