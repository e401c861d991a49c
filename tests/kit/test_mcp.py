"""MCP, through the official client library."""

import asyncio
import random
import re
from contextlib import asynccontextmanager

import pytest
from conftest import BINARY, CLEAN, KIWIPETE, fetch, serve_flags
from mcp import Client, StdioServerParameters

REASONS = {"tactical_reasoning": "secret tactics", "strategic_reasoning": "secret plan"}


class Tools:
    def __init__(self, client):
        self.client = client

    async def answer(self, tool, arguments, is_error):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert result.is_error == is_error, content.text
        return content.text

    async def use(self, tool, **arguments):
        return await self.answer(tool, arguments, False)

    async def refused(self, tool, **arguments):
        (line,) = (await self.answer(tool, arguments, True)).splitlines()
        return line


@asynccontextmanager
async def connect(target, mode="auto"):
    async with Client(target, mode=mode) as client:
        yield Tools(client)


def stdio(*flags):
    return StdioServerParameters(command=str(BINARY), args=["mcp", *flags], env=CLEAN)


def over_http(server, scenario):
    async def run():
        async with connect(f"{server.url}/mcp") as tools:
            await scenario(tools)

    asyncio.run(run())


async def play_whole_game(target, mode):
    async with connect(target, mode) as tools:
        listed = (await tools.client.list_tools()).tools
        assert {"start_game", "look", "make_move", "transcript"} < {tool.name for tool in listed}
        digest, dice = await tools.use("start_game", level=0, white_name="Through MCP"), random.Random(3)
        while "YOUR MOVE" in digest:
            legal = re.search(r"legal \(\d+\): (.*)", await tools.use("look", legal=True))[1].split()
            digest = await tools.use("make_move", color="white", move=dice.choice(legal), **REASONS)
            assert len(digest) < 1000
        assert "The game is over" in digest
        assert "secret plan" in " ".join((await tools.use("transcript")).split())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_game_over_http(server, mode):
    asyncio.run(play_whole_game(f"{server.url}/mcp", mode))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_stdio_joins_the_running_server(server, tmp_path, mode):
    flags = ["--api-port", server.url.split(":")[2], "--viewer-port", "0", "--data-dir", str(tmp_path / "unused")]
    asyncio.run(play_whole_game(stdio(*flags), mode))
    assert fetch(f"{server.viewer}/state")["player_names"]["white"] == "Through MCP"
    assert not (tmp_path / "unused").exists()


def test_stdio_starts_a_server_and_keeps_its_games(tmp_path):
    async def look_again():
        async with connect(stdio(*serve_flags(tmp_path))) as tools:
            return await tools.use("look")

    asyncio.run(play_whole_game(stdio(*serve_flags(tmp_path)), "auto"))
    assert "The game is over" in asyncio.run(look_again())


def test_the_digest_is_the_scripts(server):
    async def scenario(tools):
        await tools.use("start_game", white="centaur", black="api-trainee", fen=KIWIPETE, friend_eval_limit=-1)
        for step in [
            lambda: server.call("/api/game/suggest", {"move": "a3", **REASONS}),
            lambda: server.person_plays("Nxf7"),
            lambda: server.call("/api/game/draw", {"player": "white", "action": "offer"}),
            lambda: server.call("/api/game/resign", {"player": "white"}),
        ]:
            step()
            for side in ("white", "black"):
                script = server.run("turn", "--side", side, "--legal")
                assert (await tools.use("look", color=side, legal=True)).splitlines() == script

    over_http(server, scenario)


def test_a_move_waits_for_the_reply_and_a_retry_plays_nothing(server):
    async def scenario(tools):
        await tools.use("start_game", black="web-user")
        assert "call wait" in await tools.use("make_move", color="white", move="e4", timeout=0)
        retry = asyncio.create_task(tools.use("make_move", color="white", move="e4", ply=1))
        await asyncio.to_thread(server.person_plays, "c5")
        assert (await retry).splitlines()[:3] == [
            "played: e4 (e2e4), ply 1",
            "status: in_progress  turn: white  YOUR MOVE  move 2",
            "last: black c5 (c7c5) by web-user",
        ]
        assert (await tools.use("wait", color="white", colour=1)).endswith('unknown field "colour" was ignored')
        assert "white offers a draw" in await tools.use("draw", color="white", action="offer")
        assert await tools.use("resign", color="white") == "status: resigned  winner: black  move 2"

    over_http(server, scenario)


def test_a_refusal_is_a_tool_error_with_a_way_out(server):
    async def scenario(tools):
        assert "call start_game" in await tools.refused("look")
        assert "level" in await tools.refused("start_game", level=99)
        await tools.use("start_game", white="api-trainee", black="web-user")
        assert "no agent plays" in await tools.refused("join_game", color="black")
        assert "color" in await tools.refused("make_move", move="e4")
        assert "call wait" in await tools.refused("make_move", color="black", move="e5")
        assert "call hint first" in await tools.refused("make_move", color="white", move="e4", **REASONS)
        assert (await tools.use("hint", color="white", level=10)).endswith("[1 left]")
        assert "reasoning" in await tools.refused("make_move", color="white", move="e4")
        assert (await tools.refused("make_move", color="white", move="e5", **REASONS)).startswith("illegal_move: ")
        assert "in progress" in await tools.refused("transcript")
        assert server.call("/api/game")["last_move"] is None

    over_http(server, scenario)


def test_a_private_game_keeps_its_secrets(server):
    async def scenario(tools):
        started = await tools.use("start_game", white="centaur", black="api-user", private=True)
        given = dict(re.findall(r"^([\w ]+): (\w+)$", started, re.MULTILINE))
        white, black = ({"game": given["game"], "token": given[f"{side} token"]} for side in ("white", "black"))
        suggestion = {"color": "white", "move": "h4", "timeout": 0, **REASONS}
        assert "pass your seat's token" in await tools.refused("suggest_move", game=given["game"], **suggestion)
        assert "wrong_token" in await tools.refused("suggest_move", **black, **suggestion)
        assert "pending suggestion: h4" in await tools.use("suggest_move", **white, **suggestion)
        assert "h4" not in await tools.use("look", color="white", **black)
        server.call(f"/api/games/{given['game']}/move", {"move": "e4"}, given["white_person token"])
        assert "h4 was overridden" in await tools.use("join_game", color="white", name="Ada", **white)
        assert "h4" not in await tools.use("look", color="white", **black)
        assert "YOUR MOVE" in await tools.use("look", **black)

    over_http(server, scenario)


def test_a_review_is_the_scripts_and_no_schema_has_an_enum_of_numbers(server):
    async def scenario(tools):
        await tools.use("start_game", white_player="agent", black_player="agent", pgn="1. f3 e5 2. g4")
        await tools.use("make_move", color="black", move="Qh4")
        lines = (await tools.use("review")).splitlines()
        assert lines == server.run("review") and lines[-1].startswith("ply 3: white g4, blunder")
        fields = [
            field
            for tool in (await tools.client.list_tools()).tools
            for field in tool.input_schema["properties"].values()
        ]
        assert {field["type"] for field in fields if "enum" in field} == {"string"}

    over_http(server, scenario)


def test_a_tool_starts_a_gauntlet_on_any_terms(server):
    async def scenario(tools):
        players = ["sparring:1", "sparring:0", "sparring:2"]
        started = await tools.use("start_tournament", players=players, gauntlet=True, games=2, clock="60+1", tries=5)
        view = server.call("/api/matches/" + re.search(r"match: (\S+)", started)[1])
        assert (view["gauntlet"], view["planned_games"], view["tries"]) == (True, 4, 5)

    over_http(server, scenario)
