"""The kit, against a server that has an access token."""

import asyncio
from urllib.error import HTTPError

import pytest
from conftest import ROOT, fetch, python, serving
from test_mcp import connect, stdio

TOKEN = "open-sesame"


def test_every_part_of_the_kit_takes_the_token(tmp_path):
    async def start_over_stdio(port):
        async with connect(stdio("--api-port", port)) as tools:
            assert "--access-token" in await tools.refused("start_game")
        async with connect(stdio("--api-port", port, "--access-token", TOKEN)) as tools:
            assert "YOUR MOVE" in await tools.use("start_game")

    with serving(tmp_path, "--access-token", TOKEN) as server:
        asyncio.run(start_over_stdio(server.url.split(":")[2]))
        assert "CHESS_ACCESS_TOKEN" in server.refused("turn")
        assert server.run("--access-token", TOKEN, "turn")[0].startswith("status: in_progress")
        assert python(ROOT / "examples/random_agent.py", server.url, env={"CHESS_ACCESS_TOKEN": TOKEN}).returncode == 0


def test_only_mcp_takes_the_token_as_a_bearer(tmp_path):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "start_game", "arguments": {}}}
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with serving(tmp_path, "--access-token", TOKEN) as server:
        assert "YOUR MOVE" in str(fetch(f"{server.url}/mcp", call, TOKEN, headers))
        for path, token, code in [
            ("/mcp", "wrong", "wrong_access_token"),
            ("/api/games", TOKEN, "access_token_required"),
        ]:
            with pytest.raises(HTTPError) as refusal:
                fetch(server.url + path, call, token, headers)
            assert code in refusal.value.read().decode()
