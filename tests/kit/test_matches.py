"""Outside agents in matches, by every way that they can connect."""

import itertools
import json
import re
import shlex
import subprocess
from contextlib import contextmanager

from conftest import BINARY, CLEAN, NOTES, ROOT, python, serve_flags, stand_in
from test_mcp import over_http


@contextmanager
def hosted(folder, *arguments):
    """A command that waits for an agent, and the line with which it says to start the example."""
    command = [BINARY, *arguments, "--json", *serve_flags(folder)]
    with subprocess.Popen(command, env=CLEAN, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if "random_agent.py" in line)
            yield process, shlex.split(line.split("python3")[1])
        finally:
            process.kill()


def test_the_command_line_rates_the_random_agent(tmp_path):
    with hosted(tmp_path, "rate", "agent", "--games", "12") as (process, example):
        done = python(*example, cwd=ROOT)
        assert (done.returncode, done.stderr, len(done.stdout.splitlines())) == (0, "", 12)
        report = json.load(process.stdout)
        assert process.wait() == 0
    assert (report["games"], report["basis"]) == (12, "ladder") and report["elo_high"] < 1000


def test_the_script_plays_a_match(server):
    started = dict(line.split(": ") for line in server.run("match", "agent", "sparring:0", "--games", "2"))
    key = ["--token", started["a key"]]
    for side in ["white", "black"]:
        seat = server.run("next", started["match"], *key)
        assert seat[1] == f"side: {side}"
        place = ["--side", side, "--game", seat[0].split()[1], *key]
        server.run("wait", *place)
        assert "tries left for this move: 2" in server.script("move", "Kd5", *NOTES, *place).stderr
        server.run("resign", *place)
    assert server.run("next", started["match"], *key)[:2] == ["The match is over.", "agent vs sparring:0: +0 =0 -2"]
    assert "401" in server.refused("next", started["match"])


def test_mcp_plays_a_match(server):
    async def scenario(tools):
        started = await tools.use("start_match", a="agent,name=Me", b="sparring:0", games=2)
        ticket = dict(zip(["match", "token"], re.findall(r": (\w+)", started), strict=False))
        for color in ["white", "black"]:
            seat = await tools.use("next_match_game", **ticket)
            assert f"you play {color}" in seat and "YOUR MOVE" in seat
            place = {"game": seat.split()[1], "token": ticket["token"], "color": color}
            assert "match_rules" in await tools.refused("draw", action="offer", **place)
            await tools.use("resign", **place)
        assert "+0 =0 -2" in await tools.use("next_match_game", **ticket)
        rating = (await tools.use("start_match", a="agent", games=2)).split()[1]
        assert server.call(f"/api/matches/{rating}")["report"]["players"]["b"] == "ladder"

    over_http(server, scenario)


def test_mcp_solves_puzzles(server):
    async def scenario(tools):
        suite = "7k/6pp/8/8/8/8/8/1R4K1 w - - bm Rb8#;"
        started = await tools.use("start_puzzles", player="agent,name=Me", text=suite)
        ticket = dict(zip(["match", "token"], re.findall(r": (\w+)", started), strict=False))
        place = {"game": (await tools.use("next_match_game", **ticket)).split()[1], "token": ticket["token"]}
        assert "solution: Rb8#" in await tools.use("make_move", color="white", move="Rb7", **place)
        assert "0 of 1" in await tools.use("next_match_game", **ticket)

    over_http(server, scenario)


def test_a_model_that_cannot_name_a_move_loses_for_that_and_not_for_its_chess(server):
    started = server.call("/api/matches", {"a": "agent", "b": "sparring:0", "games": 2, "tries": 4})
    with stand_in(lambda *_: {"choices": [{"message": {"content": "Hmm."}}]}) as url:
        flags = ["--url", server.url, "--base-url", url, "--match", started["id"], "--token", started["keys"]["a"]]
        done = python(ROOT / "examples/chat_agent.py", "--model", "stand-in", *flags)
    assert (done.returncode, done.stderr) == (0, "")
    conduct = server.call(f"/api/matches/{started['id']}")["report"]["conduct"]["a"]
    assert (conduct["unreadable"], conduct["forfeits"]) == (8, {"out_of_tries": 2})


def test_a_match_without_aids_shows_only_the_board(server):
    started = server.run("match", "agent", "sparring:0", "--no-aids", "--concurrency", "2")
    match, key = (line.split(": ")[1] for line in started[:2])
    game = server.run("next", match, "--token", key, "--slot", "1")[0].split()[1]
    lines = server.run("turn", "--side", "white", "--legal", "--game", game, "--token", key)
    assert lines[-2].startswith("fen: ") and lines[-1].startswith("budget")

    async def scenario(tools):
        assert (await tools.use("look", color="white", legal=True, game=game, token=key)).splitlines() == lines

    over_http(server, scenario)


def test_the_chat_agent_survives_a_rate_limit_and_a_stop_in_two_slots(server):
    started = server.call("/api/matches", {"a": "agent", "b": "sparring:0", "concurrency": 2})
    numbers = itertools.count()

    def model(_path, _headers, body):
        if (number := next(numbers)) == 6:
            server.call(f"/api/matches/{started['id']}/stop", {}, started["keys"]["stop"])
        move = re.search(r"Legal: (\S+)", body["messages"][1]["content"])[1]
        return 429 if number == 0 else {"choices": [{"message": {"content": move}}]}

    with stand_in(model) as url:
        flags = ["--url", server.url, "--base-url", url, "--match", started["id"], "--token", started["keys"]["a"]]
        done = python(ROOT / "examples/chat_agent.py", "--model", "stand-in", "--slots", "2", *flags)
    assert (done.returncode, done.stderr, done.stdout.count("aborted")) == (0, "", 2)


def test_the_random_agent_survives_a_rate_limit_and_a_stop(server):
    started = server.call("/api/matches", {"a": "agent", "b": "sparring:0"})
    numbers = itertools.count()

    def proxy(path, _, body):
        if next(numbers) == 0:
            return 429
        if path.endswith("/legal-moves"):
            server.call(f"/api/matches/{started['id']}/stop", {}, started["keys"]["stop"])
        return server.call(path, body, started["keys"]["a"])

    with stand_in(proxy) as url:
        done = python(ROOT / "examples/random_agent.py", url, started["id"], started["keys"]["a"])
    assert (done.returncode, done.stderr) == (0, "") and "aborted" in done.stdout
