"""Plays random legal moves as White against GNU Chess. Usage: python3 random_agent.py [URL]"""

import json
import random
import sys
from typing import Any
from urllib.request import Request, urlopen

URL = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:5003"


def call(path: str, body: Any = None) -> Any:
    with urlopen(Request(URL + path, body and json.dumps(body).encode())) as response:
        return json.load(response)


def play(game: str, color: str) -> None:
    while not (state := call(f"{game}/wait?color={color}").get("state", {})).get("game_over"):
        if state:
            call(f"{game}/move", {"move": random.choice(call(f"{game}/legal-moves")["moves"].split()), "color": color})
    print(f"{game} as {color}: {state['status']}, winner {state['winner']}")


play("/api/games/" + call("/api/games", {"white_name": "Random", "level": 0})["id"], "white")
