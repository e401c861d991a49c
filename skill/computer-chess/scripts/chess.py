#!/usr/bin/env python3
"""Play on a computer-chess server. It prints a short digest in place of JSON; the server decides what is legal."""

from __future__ import annotations

import argparse
import contextlib
import http.client
import io
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Options = argparse.Namespace

SIDES = ["white", "black"]
ENGINES = {"gnuchess": "GNU Chess", "stockfish": "Stockfish"}
AGENT_SEATS = ["api-user", "api-trainee", "centaur"]
SEATS = [*AGENT_SEATS, "web-user", "engine", "jev", "sparring"]
MOVE_FAULTS = ["illegal_move", "unreadable_move", "promotion_required"]
ELO_WITH_ENDS = ["elo", "elo_low", "elo_high"]
LONGEST_DIGEST = 999
FEW_MOVES = 10


class Refusal(Exception):
    """One line for the agent, which says what to do next."""

    def __init__(self, text: str, code: str = "") -> None:
        super().__init__(text)
        self.code = code


class Server:
    def __init__(self, options: Options) -> None:
        self.url = options.url.strip().rstrip("/")
        self.game = f"/api/games/{quote(options.game)}" if options.game else "/api/game"
        self.headers = {"Content-Type": "application/json"}
        if options.access_token:
            self.headers["X-Access-Token"] = options.access_token.strip()
        if options.token:
            self.headers["Authorization"] = f"Bearer {options.token.strip()}"

    def send(self, path: str, body: Json | None = None, **query: object) -> bytes:
        data = None if body is None else json.dumps(given(body)).encode()
        search = urllib.parse.urlencode(given(query))
        try:
            request = urllib.request.Request(self.url + path + (search and f"?{search}"), data, self.headers)
            with urllib.request.urlopen(request, timeout=70) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            refusal = {"error": error.reason}
            with contextlib.suppress(OSError, ValueError, TypeError):
                refusal.update(json.load(error))
            if refusal.get("code") == "access_token_required":
                refusal["error"] = "this server needs its access token; set CHESS_ACCESS_TOKEN, or give --access-token"
            raise Refusal(f"{error.code}: {refusal['error']}", refusal.get("code", "")) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            advice = "start the server, or give its address with --url"
            raise Refusal(f"cannot reach {self.url} ({getattr(error, 'reason', error)}); {advice}", "lost") from None

    def get(self, path: str = "", **query: object) -> Json:
        return dict(json.loads(self.send(self.game + path, None, **query)))

    def post(self, path: str, **body: object) -> Json:
        return dict(json.loads(self.send(self.game + path, body)))


def quote(name: str) -> str:
    return urllib.parse.quote(name.strip(), safe="", errors="replace")


def given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


# The digest. MCP's tools answer with the same lines.


def status_line(state: Json, side: str | None = None) -> str:
    fields = [f"status: {state['status']}"]
    if state["game_over"]:
        fields.append(f"winner: {state['winner'] or 'none (draw/abort)'}")
    else:
        fields.append(f"turn: {state['turn']}")
        if side and state["status"] == "in_progress":
            fields.append("YOUR MOVE" if side == state["turn"] else f"waiting on {state['turn']}")
    fields.append(f"move {state['fullmove_number']}")
    return "  ".join(fields + ["CHECK"] * (state["in_check"] and not state["game_over"]))


def move_text(move: Json) -> str:
    mover = (move["name"] or move["by"]) + " (mock)" * move.get("mock", False)
    chat = f'  "{move["chat"]}"' if move.get("chat") else ""
    return f"{move['color']} {move['san']} ({move['uci']}) by {mover}{chat}"


def labelled_move(label: str, move: Json | None) -> list[str]:
    return [f"{label} {move_text(move)}"] if move else []


def headline(state: Json, side: str | None) -> list[str]:
    return [status_line(state, side), *labelled_move("last:", state["last_move"])]


def board_lines(state: Json) -> list[str]:
    ranks = [f"  {8 - row} {squares}" for row, squares in enumerate(state["board_ascii"].splitlines())]
    return [*ranks, "    a b c d e f g h", f"fen: {state['fen']}"]


def budget_line(state: Json, side: str) -> str:
    left = state["phone_a_friend"][side]
    hints = [
        f"L{level} {label} {count}"
        for engine, label in ENGINES.items()
        for level, count in zip((10, 20), left[engine].split("/"))
    ]
    counts = "; ".join([*hints, f"Stockfish Eval {left['stockfish_eval']}"])
    return f"budget remaining: {counts.replace('-1', 'unlimited')}"


def tactics(analysis: Json) -> Iterator[str]:
    if analysis["in_check"]:
        yield f"IN CHECK from {', '.join(analysis['checkers'])}"
    for whose, label in (("yours", "YOURS "), ("theirs", "theirs")):
        for loose in analysis["hanging"][whose]:
            attackers, defenders = (", ".join(loose[role]) or "none" for role in ("attackers", "defenders"))
            piece = f"{loose['piece']}{loose['square']}"
            yield f"{label} {piece} {loose['risk']} (attackers {attackers}; defenders {defenders})"
    for pin in analysis["pins"]:
        yield f"pin: {pin['color']} {pin['piece']}{pin['square']} cannot move off the king's line"
    for kind, label in (("checks", "checks you can give"), ("captures", "captures you can make")):
        if analysis[kind]:
            yield f"{label}: {' '.join(analysis[kind])}"
    for kind in ("checks", "captures"):
        if analysis.get(f"{kind}_san"):
            yield f"{kind} in SAN: {' '.join(analysis[f'{kind}_san'])}"


def tactics_within(found: list[str], room: float) -> list[str]:
    lines: list[str] = []
    for shown in range(len(found), -1, -1):
        rest = [f"and {len(found) - shown} more (listed with the legal moves)"] * (shown < len(found))
        lines = ["tactics:"] * bool(found) + [f"  {line}" for line in found[:shown] + rest]
        if length(lines) <= room:
            break
    return lines


def length(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def minutes(ms: int | None) -> str:
    return "none" if ms is None else f"{ms // 60_000}:{ms // 1000 % 60:02}"


def notices(state: Json, side: str | None) -> Iterator[str]:
    """What only some games have."""
    if "clock" in state:
        yield "clock: " + "  ".join(f"{color} {minutes(state['clock'].get(f'{color}_ms'))}" for color in SIDES)
    if state.get("hint_owed") and state["turn"] == side:
        yield "HINT OWED: ask for a hint before you move, or you forfeit."
    if pending := state.get("pending_suggestion", {}).get(side):
        yield f"pending suggestion: {pending['san']} ({pending['uci']}), until the person decides"
    elif last := state.get("last_suggestion", {}).get(side):
        fate = "accepted" if last["accepted"] else f"overridden with {last['played']}"
        yield f"your suggestion {last['san']} was {fate}"
    for field, notice in (
        ("draw_offer", "{} offers a draw"),
        ("undo_request", "{} asks to undo"),
        ("forfeit", "forfeit: {}"),
        ("variant", "Chess960: castle with O-O or O-O-O, or in UCI as king takes rook"),
        ("solution", "solution: {[text]}"),
        ("paused", "the game is paused"),
        ("engine_error", "engine error: {}"),
    ):
        if field in state:
            yield notice.format(state[field])


def show(*lines: str) -> None:
    print(*lines, sep="\n", flush=True)


# The subcommands. One that gives True has failed, and has said why.


def new(server: Server, options: Options) -> None:
    body = {field: getattr(options, field) for field in options.fields}
    if options.pgn_file:
        try:
            body["pgn"] = Path(options.pgn_file).read_text(encoding="utf-8")
        except (OSError, ValueError) as error:
            raise Refusal(f"cannot read {options.pgn_file} as UTF-8 text ({error}); give another file") from None
    reply = json.loads(server.send("/api/games" if options.beside or options.private else "/api/game", body))
    state = reply["state"]
    show(f"new game: white={state['players']['white']}  black={state['players']['black']}")
    for side in SIDES:
        if state["players"][side] == "engine":
            show(f"  {side}: {state['engine_names'][side]} level {state['engine_levels'][side]}")
    show(*labelled_move("engine opened:", reply["engine_move"]), status_line(state))
    show(budget_line(state, "white") + "   (per side)", *notices(state, state["turn"]))
    if "id" in reply:
        show(f"game: {reply['id']}", *(f"{role} token: {token}" for role, token in reply.get("tokens", {}).items()))
    for warning in reply.get("warnings", []):
        show(f"warning: {warning}")


def legal_lines(server: Server, listed: bool) -> list[str]:
    legal = server.get("/legal-moves", format="full")["moves"]
    if not listed and len(legal) > FEW_MOVES:
        return [f"legal moves: {len(legal)} (run with --legal to list them)"]
    in_san, in_uci = (" ".join(move[notation] for move in legal) for notation in ("san", "uci"))
    return [f"legal in SAN: {in_san}", f"legal ({len(legal)}): {in_uci}"]


def position(server: Server, state: Json, options: Options, other_lines: list[str]) -> list[str]:
    """The lines that make a digest of `other_lines`."""
    side, is_aided = options.side, state.get("aids", True)
    tail = [budget_line(state, side)] if side else []
    tail += legal_lines(server, options.legal or state["in_check"]) if is_aided else []
    board = [] if options.brief else board_lines(state)
    if board and is_aided:
        room = float("inf") if options.legal else LONGEST_DIGEST - length(other_lines + board + tail)
        board += tactics_within(list(tactics(server.get("/analysis", color=side))), room)
    return board + tail


def turn(server: Server, options: Options) -> None:
    state = server.get()
    head, tail = headline(state, options.side), list(notices(state, options.side))
    if state["game_over"]:
        show(*head, "The game is over. Do not submit a move.", *tail)
    else:
        show(*head, *position(server, state, options, head + tail), *tail)


def join(server: Server, options: Options) -> None:
    state, side = server.get(), options.side
    own, other = state["players"][side], state["players"][SIDES[side == "white"]]
    require_game_on(state)
    if own not in AGENT_SEATS:
        raise Refusal(f"{side} is of type {own}, which no agent plays; join the other side, or start a game with new")
    show(f"joined as {side} ({own}); opponent is {other}")
    if options.name:
        show(f"name set to {server.post('/name', color=side, name=options.name)['player_names'][side]!r}")
    if own == "api-trainee":
        show("TRAINEE: before each move run phone-a-friend while you have hints left, and give both reasonings.")
    if own == "centaur":
        show("CENTAUR: you run suggest, not move. The person at the board decides.")
    show(*headline(state, side), *notices(state, side))


def change_settings(server: Server, options: Options) -> None:
    side = options.side
    if options.name is None and options.level is None and options.engine is None:
        raise Refusal("nothing to set; give --name, --level or --engine")
    if options.name is not None:
        if not side:
            raise Refusal("--name needs --side")
        show(f"set {side} name = {server.post('/name', color=side, name=options.name)['player_names'][side]!r}")
    for setting in ("level", "engine"):
        if (value := getattr(options, setting)) is not None:
            by_side = server.post(f"/{setting}", color=side, **{setting: value})[f"{setting}s"]
            show(f"set {setting}s = {dict(sorted(by_side.items()))}")


def require_game_on(state: Json) -> None:
    if state["game_over"]:
        raise Refusal(f"the game is over ({state['status']}); run transcript, or start another with new")


def next_ply(state: Json) -> int:
    return int(state["last_move"]["ply"]) + 1 if state["last_move"] else 1


def require_turn(state: Json, side: str) -> None:
    require_game_on(state)
    if state["turn"] != side:
        raise Refusal(f"it is {state['turn']}'s turn, not {side}'s; run wait --side {side}")


def spare_trainee(state: Json, options: Options) -> None:
    held_back = "this move would forfeit, so it was not sent"
    if state.get("hint_owed"):
        raise Refusal(f"{held_back}; run phone-a-friend --side {options.side} first")
    explained = all(
        any(c.isprintable() for c in "".join((text or "").split())) for text in (options.tactical, options.strategic)
    )
    if state["players"][options.side] == "api-trainee" and not explained:
        raise Refusal(f"{held_back}; a trainee must put words in both --tactical and --strategic")


def send_move(server: Server, options: Options, path: str) -> Json:
    state = server.get()
    if options.ply in (None, next_ply(state)):
        require_turn(state, options.side)
        spare_trainee(state, options)
    body = {"move": options.move, "color": options.side, "ply": next_ply(state) if options.ply is None else options.ply}
    body |= {"chat": options.chat, "tactical_reasoning": options.tactical, "strategic_reasoning": options.strategic}
    try:
        return server.post(path, **body)
    except Refusal as refusal:
        if refusal.code == "lost":
            # The guards keep a move that did arrive from being played twice.
            time.sleep(1)
            return server.post(path, **body)
        if refusal.code not in MOVE_FAULTS or not state.get("aids", True):
            raise
        legal = server.get("/legal-moves")
        verdict = f"{options.move!r} is not legal in this position. Legal moves ({legal['count']}): {legal['moves']}"
        raise Refusal(f"{refusal}\nerror: {verdict} ({refusal})") from None


def move(server: Server, options: Options) -> bool:
    reply = send_move(server, options, "/move")
    state = reply["state"]
    if reply.get("forfeited"):
        reasons = (f"  - {reason}" for reason in reply["reasons"])
        show(f"FORFEITED by {reply['by']} — the move was NOT applied.", *reasons, status_line(state))
        return True
    lines = [*labelled_move("played:", reply["move"]), *labelled_move("reply: ", reply["engine_move"])]
    lines += [status_line(state, options.side), *notices(state, options.side)]
    show(*lines)
    if not state["game_over"] and state["turn"] == options.side:
        # The move has been played, whatever becomes of this.
        with contextlib.suppress(Refusal):
            show(*position(server, state, options, lines))
    return False


def suggest(server: Server, options: Options) -> None:
    reply = send_move(server, options, "/suggest")
    offered, state = reply["suggestion"], reply["state"]
    show(f"suggested: {offered['san']} ({offered['uci']}) — NOT played. Run wait while the person decides.")
    show(status_line(state, options.side), *notices(state, options.side))


def ask_friend(server: Server, query: str, guards: Json) -> str:
    level, _, engine = query.strip().lower().partition(":")
    if level == "eval" and not engine:
        advice = server.post("/phone-a-friend", kind="eval", **guards)["advice"]
        answer = f"eval  {advice['engine']} -> {advice['eval']} (favors {advice['favors']})"
    elif level in ("10", "20"):
        advice = server.post("/phone-a-friend", level=int(level), engine=engine or None, **guards)["advice"]
        answer = f"hint  {advice['engine']} L{advice['level']} -> {advice['san']} ({advice['uci']})"
    else:
        raise Refusal("a query is eval, 10 or 20, or a level with its engine, as in 20:stockfish")
    return f"{answer}  " + ("[unlimited]" if advice["remaining"] == -1 else f"[{advice['remaining']} left]")


def phone_a_friend(server: Server, options: Options) -> bool:
    state, failures = server.get(), 0
    require_turn(state, options.side)
    for query in options.queries:
        try:
            show(ask_friend(server, query, {"color": options.side, "ply": next_ply(state)}))
        except Refusal as refusal:
            failures += 1
            print(f"{query}: FAILED — {refusal}", file=sys.stderr)
    if failures < len(options.queries):
        show(budget_line(server.get(), options.side))
    return failures > 0


def wait(server: Server, options: Options) -> None:
    reply, side = server.get("/wait", color=options.side, timeout=options.timeout), options.side
    if not reply["changed"]:
        show(f"no change after {options.timeout:g}s — still {reply['turn']}'s turn. Call again.", *notices(reply, side))
        return
    show(*headline(reply["state"], side), *notices(reply["state"], side))
    if reply["state"]["status"] == "not_started":
        show("No game has started. Start one with new.")


def resign(server: Server, options: Options) -> None:
    if not options.abort and not options.side:
        raise Refusal("give --side to resign, or --abort to end the game with no winner")
    reply = server.post("/abort") if options.abort else server.post("/resign", player=options.side)
    show(status_line(reply["state"]))


def draw(server: Server, options: Options) -> None:
    reply = server.post("/draw", player=options.side, action=options.action)
    if "answer" in reply:
        show(f"{SIDES[options.side == 'white']} answers: {reply['answer']}" + " (mock)" * reply.get("mock", False))
    show(status_line(reply["state"], options.side), *notices(reply["state"], options.side))


def undo(server: Server, options: Options) -> None:
    state = server.post("/undo", player=options.side)["state"]
    show(*headline(state, options.side), *notices(state, options.side))


def history(server: Server, options: Options) -> None:
    moves, number = server.get("/moves")["moves"], server.get()["fullmove_number"]
    words: list[str] = []
    for played in reversed(moves):
        number -= played["color"] == "black"
        prefix = f"{number}. " if played["color"] == "white" else f"{number}... " * (played["ply"] == 1)
        words.append(f"ply {played['ply']}: {move_text(played)}" if options.full else prefix + played["san"])
    show(("\n" if options.full else " ").join(reversed(words)) or "no moves yet")


def transcript(server: Server, options: Options) -> None:
    pgn = server.send(f"{server.game}/transcript", include=options.include, format=options.format)
    if not options.out:
        show(pgn.decode())
        return
    try:
        Path(options.out).write_bytes(pgn)
    except (OSError, ValueError) as error:
        raise Refusal(f"cannot write {options.out} ({error}); give another --out") from None
    show(f"wrote {len(pgn)} bytes to {options.out}")


def review(server: Server, _: Options) -> None:
    found = server.get("/review")
    show("Stockfish's review:")
    for side in SIDES:
        if (marks := found[side])["accuracy"] is not None:
            show(f"{side}: accuracy {marks['accuracy']:.0f}%, mean loss {marks['mean_loss_cp']:.0f} cp")
    for ply in found["plies"][found["book_plies"] :]:
        if ply["verdict"] not in ("best", "good"):
            why = f". {ply['reason']['text']}" if ply["reason"] else ""
            show("ply {ply}: {color} {san}, {verdict}, lost {loss_cp} cp; best was {best}".format(**ply) + why)
    for side in SIDES:
        costs = [ply["overridden"]["cost_cp"] for ply in found["plies"] if ply["color"] == side and "overridden" in ply]
        better, worse = sum(cost < -20 for cost in costs), sum(cost > 20 for cost in costs)
        if costs:
            counts = f"{better} better, {len(costs) - better - worse} the same, {worse} worse"
            show(f"{side.title()}'s own moves against the agent's: {counts}.")


def start_match(server: Server, options: Options) -> None:
    body = {field: getattr(options, field) for field in ("games", "seed", "deadline", "tries", "concurrency", "aids")}
    if options.b:
        reply = json.loads(server.send("/api/matches", body | {"a": options.a, "b": options.b}))
    else:
        reply = json.loads(server.send("/api/ratings", body | {"player": options.a}))
    show(f"match: {reply['id']}", *(f"{holder} key: {key}" for holder, key in reply["keys"].items()))


def next_game(server: Server, options: Options) -> None:
    reply = json.loads(
        server.send(f"/api/matches/{quote(options.match)}/next", timeout=options.timeout, slot=options.slot)
    )
    if "game" in reply:
        show(f"game: {reply['game']}", f"side: {reply['color']}")
        show(f"Pass this --game, and your key as --token. A move has {reply['deadline']}s and {reply['tries']} tries.")
    elif "tournament" in reply:
        show("You have played all your games. The standings so far:")
        for row in reply["tournament"]["standings"]:
            show(f"{row['player']}: +{row['wins']} ={row['draws']} -{row['losses']}" + " (mock)" * row["mock"])
    elif reply["done"]:
        report = reply["report"]
        elo, low, high = ("unbounded" if report[end] is None else round(report[end]) for end in ELO_WITH_ENDS)
        score = f"+{report['wins']} ={report['draws']} -{report['losses']}" + " (mock)" * report["mock"]
        show("The match is over.", f"{report['players']['a']} vs {report['players']['b']}: {score}")
        show(f"{'rating' if report['basis'] == 'ladder' else 'elo'}: {elo} (95% interval: {low} to {high})")
    else:
        show(f"no game after {options.timeout:g}s. Call again.")


# The command line.


def clock(text: str) -> Json:
    initial, _, increment = text.partition("+")
    return {"initial": float(initial), "increment": float(increment or 0)}


def settings(text: str) -> Json:
    pairs = (pair.split("=") for pair in text.split(",") if pair.strip())
    return {name.strip(): {"true": True, "false": False}.get(value.strip().lower(), value) for name, value in pairs}


def add_new_game_flags(parser: argparse.ArgumentParser) -> None:
    fields: list[str] = []

    def field(flag: str, **details: Any) -> None:
        fields.append(parser.add_argument(flag, **details).dest)

    for side in SIDES:
        field(f"--{side}", required=True, choices=SEATS)
        field(f"--{side}-name", metavar="NAME")
        for part, example in (("weights", "search=0.6"), ("search", "depth=4"), ("judge", "search_hints=true")):
            field(f"--{side}-{part}", type=settings, metavar="KEY=VALUE,...", help=f"for jev, as {example}")
    for prefix in ("--", "--white-", "--black-"):
        field(f"{prefix}level", type=int, metavar="N", help="0 to 20")
        field(f"{prefix}engine", choices=ENGINES)
        field(f"{prefix}rung", type=int, metavar="N", help="for sparring; 0 moves at random")
        field(f"{prefix}strategy", metavar="PRESET", help="for jev")
    for flag, budget in (("l10", "level10"), ("l20", "level20"), ("eval", "eval")):
        field(f"--friend-{flag}", dest=f"friend_{budget}_limit", type=int, metavar="N", help="hints; -1 for no limit")
    field("--variant", choices=["standard", "chess960"])
    field("--position", type=int, metavar="N", help="a start of Chess960, 0 to 959")
    field("--fen", help="start from this position")
    field("--pgn", metavar="TEXT", help="start after these moves")
    field("--clock", type=clock, metavar="SECONDS+INCREMENT")
    for flag in ("--pace-ms", "--seed", "--max-plies"):
        field(flag, type=int, metavar="N")
    field("--private", action="store_true", default=None, help="beside the main table, with a token for each seat")
    parser.add_argument("--beside", action="store_true", help="leave the main table alone, and print the game's id")
    parser.add_argument("--pgn-file", metavar="FILE", help="start after the moves of this file")
    parser.set_defaults(fields=fields)


def command_line() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description=__doc__)
    top.add_argument("--url", default=os.environ.get("CHESS_API") or "http://127.0.0.1:5003", help="or CHESS_API")
    top.add_argument("--game", default=os.environ.get("CHESS_GAME"), metavar="ID", help="or CHESS_GAME")
    top.add_argument("--token", default=os.environ.get("CHESS_TOKEN"), help="a private game's seat; or CHESS_TOKEN")
    top.add_argument("--access-token", default=os.environ.get("CHESS_ACCESS_TOKEN"), help="or CHESS_ACCESS_TOKEN")
    subcommands = top.add_subparsers(required=True, metavar="SUBCOMMAND")

    def command(name: str, run: Callable[..., object], about: str, side: bool | None = True) -> argparse.ArgumentParser:
        """`side` says whether --side is required; None leaves it out."""
        parser = subcommands.add_parser(name, help=about, description=about)
        parser.set_defaults(run=run)
        parser.add_argument("--game", default=argparse.SUPPRESS, metavar="ID", help="default: the main table")
        parser.add_argument("--token", default=argparse.SUPPRESS, help="your seat's, in a private game")
        if side is not None:
            parser.add_argument("--side", choices=SIDES, required=side)
        return parser

    add_new_game_flags(command("new", new, "start a game", side=None))
    moving = command("move", move, "play a move, and see the position after the reply")
    for parser in (command("turn", turn, "see the position", side=False), moving):
        parser.add_argument("--brief", action="store_true", help="leave out the board and the tactics")
        parser.add_argument("--legal", action="store_true", help="list every legal move")
    command("join", join, "take a seat in a game that has started").add_argument("--name")
    parser = command("set", change_settings, "change a name, a level or an engine", side=False)
    parser.add_argument("--name")
    parser.add_argument("--level", type=int)
    parser.add_argument("--engine", choices=ENGINES)
    for parser in (moving, command("suggest", suggest, "as a centaur, suggest a move")):
        parser.add_argument("move", help="SAN or UCI")
        parser.add_argument("--chat", help="public")
        # "--t" is spelled out, here and for wait, so that --token does not make it ambiguous.
        parser.add_argument("--tactical", "--t", help="private until the end")
        parser.add_argument("--strategic", help="private until the end")
        parser.add_argument(
            "--ply", type=int, help="this move's number, from 1; it makes running the command again safe"
        )
    parser = command("phone-a-friend", phone_a_friend, "spend hints")
    parser.add_argument("queries", nargs="+", metavar="QUERY", help="eval, 10, 20, 10:ENGINE or 20:ENGINE")
    command("wait", wait, "wait for your turn").add_argument(
        "--timeout", "--t", type=float, default=25, help="up to 55"
    )
    command("resign", resign, "resign, or abort", side=False).add_argument("--abort", action="store_true")
    parser = command("draw", draw, "offer a draw, or answer an offer")
    parser.add_argument("action", nargs="?", choices=["offer", "accept", "decline"], default="offer")
    command("undo", undo, "go back to your last turn, or agree to the opponent's request")
    command("history", history, "list the moves", side=None).add_argument(
        "--full", action="store_true", help="with chat"
    )
    parser = command("transcript", transcript, "a finished game as PGN", side=None)
    parser.add_argument("--out", metavar="FILE")
    parser.add_argument("--include", choices=["all", "moves"], default="all")
    parser.add_argument("--format", choices=["readable", "standard"])
    command("review", review, "Stockfish's verdict on a finished game", side=None)
    parser = command("match", start_match, "start a match, or with one player a rating", side=None)
    parser.add_argument("a", help="agent,name=NAME is you")
    parser.add_argument("b", nargs="?", help="sparring:RUNG, stockfish:LEVEL, gnuchess:LEVEL, jev:PRESET or agent")
    for flag in ("--games", "--seed", "--deadline", "--tries", "--concurrency"):
        parser.add_argument(flag, type=int, metavar="N")
    parser.add_argument("--no-aids", dest="aids", action="store_false", help="play without the tactics and legal moves")
    parser = command("next", next_game, "get your next game of a match, with your key as --token", side=None)
    parser.add_argument("match", metavar="MATCH")
    parser.add_argument("--slot", type=int, metavar="K", help="from 0, to play several games at once")
    parser.add_argument("--timeout", type=float, default=25, help="up to 55")
    return top


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = command_line().parse_args()
    try:
        return 1 if options.run(Server(options), options) else 0
    except Refusal as refusal:
        print(f"error: {refusal}", file=sys.stderr)
    except (KeyError, TypeError, ValueError):
        print(f"error: {options.url} does not answer like the chess API; check --url and its port", file=sys.stderr)
    except BrokenPipeError:
        # Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return 1


if __name__ == "__main__":
    sys.exit(main())
