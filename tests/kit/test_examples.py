"""The example agents, as processes."""

import json
import re

from conftest import ROOT, python, stand_in

KEY = "stand-in-key"


def saying(content, **more):
    return {"choices": [{"message": {"role": "assistant", "content": content, **more}}]}


def chat_agent(server, model, *flags):
    with stand_in(model) as url:
        env = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": KEY}
        done = python(ROOT / "examples/chat_agent.py", "--url", server.url, "--model", "stand-in", *flags, env=env)
    assert (done.returncode, done.stderr) == (0, "") and "is not a move" in done.stdout
    return server.call("/api/games")["games"][0]


def test_the_random_agent_finishes_a_game(server):
    done = python(ROOT / "examples/random_agent.py", server.url)
    assert (done.returncode, done.stderr) == (0, "")
    (game,) = server.call("/api/games")["games"]
    assert game["game_over"] and game["plies"] > 3 and game["status"] in done.stdout


def test_the_chat_agent_passes_reasoning_on_and_feeds_refusals_back(server):
    refusals = []

    def model(path, headers, body):
        assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
        _, position, *retries = body["messages"]
        if not retries:
            return saying("I would like to castle the queen.")
        refusals.append(retries[-1]["content"])
        answer = {"move": re.search(r"Legal: (\S+)", position["content"])[1], "strategic": "a {long} plan"}
        return saying(f"Let me see {{ }}.\n```json\n{json.dumps(answer)}\n```", reasoning_content="hidden thought")

    game = chat_agent(server, model, "--color", "black")
    assert game["game_over"] and game["status"] != "resigned" and game["player_names"]["black"] == "stand-in"
    assert "is not a move" in refusals[0]
    move = server.call(f"/api/games/{game['id']}/moves")["moves"][1]
    assert (move["tactical_reasoning"], move["strategic_reasoning"]) == ("hidden thought", "a {long} plan")


def test_the_chat_agent_resigns_when_its_tries_are_spent(server):
    game = chat_agent(server, lambda *_: saying(None))
    assert (game["status"], game["plies"]) == ("resigned", 0)
