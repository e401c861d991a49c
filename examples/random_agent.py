"""Plays random moves: one game, or a whole match. Usage: python3 random_agent.py [URL [MATCH KEY]]"""

import json
import os
import random
import sys
from typing import Any
from urllib.request import Request, urlopen

URL, MATCH, KEY = [*(sys.argv[1:] or ["http://127.0.0.1:5003"]), "", ""][:3]
HEADERS = {"Authorization": f"Bearer {KEY}", "X-Access-Token": os.environ.get("CHESS_ACCESS_TOKEN", "")}


def call(path: str, body: Any = None) -> Any:
    with urlopen(Request(URL.rstrip("/") + path, body and json.dumps(body).encode(), HEADERS)) as response:
        return json.load(response)


def play(game: str, color: str) -> None:
    while not (state := call(f"{game}/wait?color={color}").get("state", {})).get("game_over"):
        if state:
            call(f"{game}/move", {"move": random.choice(call(f"{game}/legal-moves")["moves"].split()), "color": color})
    print(f"{game} as {color}: {state['status']}, winner {state['winner']}")


while MATCH and not (seat := call(f"/api/matches/{MATCH}/next")).get("done"):
    if "game" in seat:
        play(f"/api/games/{seat['game']}", seat["color"])
if not MATCH:
    play("/api/games/" + call("/api/games", {"white_name": "Random", "level": 0})["id"], "white")
