"""Lets a model behind any OpenAI-compatible chat endpoint play chess, and passes its reasoning on to the transcript.

    OPENAI_BASE_URL=http://localhost:11434/v1 python3 chat_agent.py --model llama3.2

OPENAI_API_KEY, if set, goes to that endpoint and nowhere else; CHESS_ACCESS_TOKEN goes only to the chess server.
"""

import argparse
import itertools
import json
import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

INSTRUCTIONS = """You are playing chess as {color}. Think, then end your answer with one JSON object:
{{"tactical": "checks, captures and threats", "strategic": "your plan", "chat": "a remark", "move": "SAN or UCI"}}"""
ACCESS_TOKEN = os.environ.get("CHESS_ACCESS_TOKEN")
PASSING_TROUBLE = {408, 429, 500, 502, 503, 504, 529}
MOST_ATTEMPTS = 8
MOVE_FAULTS = {"unreadable_move", "illegal_move", "ambiguous_move", "promotion_required"}


class Refusal(Exception):
    def __init__(self, url: str, error: HTTPError) -> None:
        self.body = error.read().decode(errors="replace")
        super().__init__(f"{url} answered {error.code}: {' '.join(self.body.split())[:300]}")


def call(url: str, body: Any = None, token: str | None = None, access: str | None = ACCESS_TOKEN) -> Any:
    request = Request(url, None if body is None else json.dumps(body).encode(), {"Content-Type": "application/json"})
    if access:
        request.add_unredirected_header("X-Access-Token", access)
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    for attempt in itertools.count(1):
        try:
            with urlopen(request, timeout=600) as response:
                return json.load(response)
        except HTTPError as error:
            refusal, named_wait = Refusal(url, error), error.headers.get("Retry-After", "")
            if error.code not in PASSING_TROUBLE or attempt == MOST_ATTEMPTS or "insufficient_quota" in refusal.body:
                raise refusal from None
            time.sleep(int(named_wait) if named_wait.isdigit() else min(2**attempt / 2, 30))


@dataclass
class Seat:
    game_url: str
    color: str
    token: str | None

    def call(self, path: str, body: Any = None) -> Any:
        return call(self.game_url + path, body, self.token)


def ask_model(options: argparse.Namespace, messages: list[dict[str, str]]) -> dict[str, Any]:
    url, key = f"{options.base_url.rstrip('/')}/chat/completions", os.environ.get("OPENAI_API_KEY")
    return dict(call(url, {"model": options.model, "messages": messages}, key, access=None)["choices"][0]["message"])


def move_request(message: dict[str, Any]) -> dict[str, str]:
    """Reads the last JSON object that has a move. Without one, the server is left to read the text, or to say why not."""
    text = message.get("content") or ""
    fields: dict[str, Any] = {}
    for start in re.finditer("{", text):
        try:
            found = json.JSONDecoder().raw_decode(text, start.start())[0]
        except ValueError:
            continue
        fields = found if "move" in found else fields
    thinking = message.get("reasoning_content") or message.get("reasoning") or ""
    return {
        "move": str(fields.get("move") or text[:200].strip() or "(no answer)"),
        "chat": str(fields.get("chat") or ""),
        "tactical_reasoning": str(fields.get("tactical") or thinking),
        "strategic_reasoning": str(fields.get("strategic") or ""),
    }


def take_turn(options: argparse.Namespace, seat: Seat, state: dict[str, Any]) -> None:
    played = [entry["san"] for entry in seat.call("/moves")["moves"]]
    position = f"{state['board_ascii']}\nFEN: {state['fen']}\nMoves so far: {' '.join(played)}"
    if state.get("aids", True):
        position += "\nLegal: " + " ".join(entry["san"] for entry in seat.call("/legal-moves?format=full")["moves"])
    messages = [
        {"role": "system", "content": INSTRUCTIONS.format(color=seat.color)},
        {"role": "user", "content": position},
    ]
    for _ in range(options.tries):
        message = ask_model(options, messages)
        try:
            print(
                seat.call("/move", move_request(message) | {"color": seat.color, "ply": len(played) + 1})["move"]["san"]
            )
            return
        except Refusal as refusal:
            refused = json.loads(refusal.body)
            if seat.call("")["game_over"]:
                return
            if refused["code"] not in MOVE_FAULTS:
                raise
            print(f"refused: {refused['error']}")
            messages.append({"role": "assistant", "content": message.get("content") or ""})
            messages.append({"role": "user", "content": f"That was refused: {refused['error']}. Try again."})
    print(f"no legal move in {options.tries} tries: resigning")
    seat.call("/resign", {"player": seat.color})


def play(options: argparse.Namespace, seat: Seat) -> None:
    print(f"playing {seat.game_url} as {seat.color}")
    while not (state := seat.call(f"/wait?color={seat.color}").get("state", {})).get("game_over"):
        if state:
            take_turn(options, seat, state)
    print(f"{state['status']}, winner {state['winner']}")


def play_slot(options: argparse.Namespace, api: str, slot: int) -> Any:
    while not (seat := call(f"{api}/matches/{options.match}/next?slot={slot}", token=options.token)).get("done"):
        if "game" in seat:
            # The match counts the tries, and ends the game when they are spent.
            options.tries = seat["tries"]
            play(options, Seat(f"{api}/games/{seat['game']}", seat["color"], seat["token"]))
    return seat["report"]


def play_match(options: argparse.Namespace, api: str) -> None:
    with ThreadPoolExecutor(options.slots) as threads:
        report, *_ = threads.map(lambda slot: play_slot(options, api, slot), range(options.slots))
    print(json.dumps(report, indent=2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", default=os.environ.get("OPENAI_BASE_URL"), help="default: OPENAI_BASE_URL")
    parser.add_argument("--url", default="http://127.0.0.1:5003", help="the chess server")
    parser.add_argument("--game", help="join this game; by default it starts one against GNU Chess")
    parser.add_argument("--match", help="play every game of this match, with its key as --token")
    parser.add_argument("--slots", type=int, default=1, help="games at once, up to the match's concurrency")
    parser.add_argument("--color", choices=["white", "black"], default="white")
    parser.add_argument("--token", help="the seat's token, in a private game")
    parser.add_argument("--tries", type=int, default=3, help="for each move, before it resigns")
    options = parser.parse_args()
    if not options.base_url:
        parser.error("give the chat endpoint with --base-url or OPENAI_BASE_URL, as in https://api.openai.com/v1")
    api = f"{options.url.rstrip('/')}/api"
    if options.match:
        play_match(options, api)
        return
    games = f"{api}/games"
    new_game = {"white": "engine", "level": 0} | {options.color: "api-user", f"{options.color}_name": options.model}
    play(options, Seat(f"{games}/{options.game or call(games, new_game)['id']}", options.color, options.token))


if __name__ == "__main__":
    try:
        main()
    except (Refusal, OSError) as failure:
        sys.exit(f"error: {failure}")
