"""Plays random moves: one game, or a whole match. Usage: python3 random_agent.py [URL [MATCH KEY]]"""

import json
import os
import random
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL, MATCH, KEY = [*(sys.argv[1:] or ["http://127.0.0.1:5003"]), "", ""][:3]
HEADERS = {"Authorization": f"Bearer {KEY}", "X-Access-Token": os.environ.get("CHESS_ACCESS_TOKEN", "")}


def call(path: str, body: Any = None) -> Any:
    try:
        with urlopen(Request(URL.rstrip("/") + path, body and json.dumps(body).encode(), HEADERS)) as response:
            return json.load(response)
    except HTTPError as error:
        if error.code == 429:
            time.sleep(1)
            return call(path, body)
        # A game can end at any moment, as when its match is stopped.
        if (refusal := json.load(error))["code"] != "game_over":
            sys.exit(f"error: {refusal['error']}")


def play(game: str, color: str) -> None:
    while not (state := call(f"{game}/wait?color={color}").get("state", {})).get("game_over"):
        if state and (legal := call(f"{game}/legal-moves")["moves"].split()):
            call(f"{game}/move", {"move": random.choice(legal), "color": color})
    print(f"{game} as {color}: {state['status']}, winner {state['winner']}")


while MATCH and not (seat := call(f"/api/matches/{MATCH}/next")).get("done"):
    if "game" in seat:
        play(f"/api/games/{seat['game']}", seat["color"])
if not MATCH:
    play("/api/games/" + call("/api/games", {"white_name": "Random", "level": 0})["id"], "white")
