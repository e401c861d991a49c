"""The skill's script, as a process."""

import random
import re
import socket
import subprocess
import sys

from conftest import CLEAN, KIWIPETE, NOTES, SKILL, stand_in

BUDGET = "budget remaining: L10 GNU Chess 2; L20 GNU Chess 1; L10 Stockfish 2; L20 Stockfish 1; Stockfish Eval 1"
AGENTS = ["new", "--white", "api-user", "--black", "api-user"]
OWED = "HINT OWED: ask for a hint before you move, or you forfeit."


def test_a_user_plays_a_whole_game_against_an_engine(server, tmp_path):
    lines = server.run("new", "--white", "engine", "--black", "api-user", "--level", "0", "--black-name", "Zoë")
    assert lines[:2] == ["new game: white=engine  black=api-user", "  white: gnuchess level 0"]
    assert re.fullmatch(r"engine opened: white \S+ \(\w{4}\) by GNU Chess", lines[2])
    assert lines[3:] == ["status: in_progress  turn: black  move 1", BUDGET + "   (per side)"]
    dice = random.Random(1)
    while "YOUR MOVE" in (digest := server.run("turn", "--side", "black", "--legal"))[0]:
        move = dice.choice(digest[-1].split(": ")[1].split())
        played = server.run("move", move, "--side", "black", *NOTES)
        assert re.fullmatch(rf'played: black \S+ \({move}\) by Zoë  "hi"', played[0])
        assert played[1].startswith(("reply:  white ", "status: "))
    assert digest[-1] == "The game is over. Do not submit a move."
    assert "the game is over" in server.refused("move", "e4", "--side", "black", *NOTES)
    out = tmp_path / "game.pgn"
    assert server.run("transcript", "--out", out) == [f"wrote {out.stat().st_size} bytes to {out}"]
    assert "secret plan" in " ".join(out.read_text().split())
    assert "cannot write" in server.refused("transcript", "--out", tmp_path / "no/such.pgn")


def test_the_lines_of_a_turn(server):
    server.run(*AGENTS, "--pgn", "1. e4 e5 2. Nf3 Nc6 3. Bb5 d6 4. d4")
    server.run("move", "nf6", "--side", "black", *NOTES)
    assert server.run("turn", "--side", "white") == [
        "status: in_progress  turn: white  YOUR MOVE  move 5",
        'last: black Nf6 (g8f6) by api-user  "hi"',
        "  8 r . b q k b . r",
        "  7 p p p . . p p p",
        "  6 . . n p . n . .",
        "  5 . B . . p . . .",
        "  4 . . . P P . . .",
        "  3 . . . . . N . .",
        "  2 P P P . . P P P",
        "  1 R N B Q K . . R",
        "    a b c d e f g h",
        "fen: r1bqkb1r/ppp2ppp/2np1n2/1B2p3/3PP3/5N2/PPP2PPP/RNBQK2R w KQkq - 1 5",
        "tactics:",
        "  YOURS  Pe4 undefended (attackers f6; defenders none)",
        "  pin: black Nc6 cannot move off the king's line",
        "  checks you can give: b5c6",
        "  captures you can make: d4e5 f3e5 b5c6",
        "  checks in SAN: Bxc6+",
        "  captures in SAN: dxe5 Nxe5 Bxc6+",
        BUDGET,
        "legal moves: 41 (run with --legal to list them)",
    ]
    waiting = server.run("turn", "--side", "black")
    assert waiting[0] == "status: in_progress  turn: white  waiting on white  move 5"
    assert waiting[13] == "  theirs Pe4 undefended (attackers f6; defenders none)"
    assert len(server.run("turn", "--brief")) == 3
    assert server.run("history") == ["1. e4 e5 2. Nf3 Nc6 3. Bb5 d6 4. d4 Nf6"]


def test_a_digest_stays_under_a_thousand_characters(server):
    server.run(*AGENTS, "--fen", KIWIPETE, "--clock", "3600", "--white-name", "n" * 40, "--friend-l10", "-1")
    dice, sizes, was_cut = random.Random(2), [], False
    while not (state := server.call("/api/game"))["game_over"] and len(sizes) < 60:
        digest = server.script("turn", "--side", state["turn"]).stdout
        sizes.append(len(digest))
        was_cut |= "more (listed with the legal moves)" in digest
        move = dice.choice(server.call("/api/game/legal-moves")["moves"].split())
        server.call("/api/game/move", {"move": move, "chat": "c" * 240})
    assert was_cut and len(sizes) > 20 and max(sizes) < 1000


def test_a_trainee_is_kept_from_forfeiting(server):
    server.run("new", "--white", "api-user", "--black", "api-trainee", "--friend-l20", "0", "--friend-eval", "0")
    assert server.run("join", "--side", "black")[1].startswith("TRAINEE:")
    for white, black in (("f3", "e5"), ("g4", "Qh4#")):
        assert OWED not in server.run("move", white, "--side", "white", *NOTES)
        assert server.run("wait", "--side", "black")[-1] == OWED
        assert "run phone-a-friend --side black first" in server.refused("move", black, "--side", "black", *NOTES)
        asked = server.script("phone-a-friend", "--side", "black", "20", "10")
        assert asked.returncode == 1 and asked.stderr.startswith("20: FAILED — 400: ")
        assert re.match(r"hint  gnuchess L10 -> \S+ \(\w{4}\)  \[[01] left\]\nbudget remaining: ", asked.stdout)
        assert "would forfeit" in server.refused("move", black, "--side", "black", *NOTES, "--strategic", " \x07")
        lines = server.run("move", black, "--side", "black", *NOTES)
    assert lines[-1] == "status: checkmate  winner: black  move 3"


def test_a_centaur_learns_what_became_of_its_suggestions(server):
    server.run("new", "--white", "api-user", "--black", "centaur", "--pgn", "f3")
    assert server.run("join", "--side", "black", "--name", "Ada")[1:3] == [
        "name set to 'Ada'",
        "CENTAUR: you run suggest, not move. The person at the board decides.",
    ]
    assert "suggest" in server.refused("move", "d5", "--side", "black", *NOTES)
    assert server.run("suggest", "d5", "--side", "black", *NOTES)[0].startswith("suggested: d5 (d7d5) — NOT played.")
    assert server.run("turn", "--side", "black")[-1] == "pending suggestion: d5 (d7d5), until the person decides"
    assert server.run("wait", "--side", "black", "--t", "0.1") == [
        "no change after 0.1s — still black's turn. Call again."
    ]
    server.person_plays("e5")
    server.run("move", "g4", "--side", "white", *NOTES)
    assert server.run("wait", "--side", "black")[-1] == "your suggestion d5 was overridden with e5"
    server.run("suggest", "d8h4", "--side", "black", *NOTES)
    server.person_plays("Qh4")
    ending = server.run("wait", "--side", "black")
    assert (ending[0], ending[-1]) == ("status: checkmate  winner: black  move 3", "your suggestion Qh4# was accepted")


def test_a_private_game_takes_its_id_and_a_token(server):
    given = dict(line.split(": ") for line in server.run(*AGENTS, "--private")[3:])
    game, white = ["--game", given["game"]], ["--token", given["white token"]]
    assert server.refused(*game, "move", "e4", "--side", "white", *NOTES).startswith("error: 401: ")
    server.run(*game, *white, "move", "e4", "--side", "white", *NOTES)
    assert server.refused("move", "e5", "--side", "black", *game, *white, *NOTES).startswith("error: 403: ")
    assert server.run("undo", "--side", "white", *game, *white)[-1] == "white asks to undo"
    black = {"CHESS_GAME": given["game"], "CHESS_TOKEN": given["black token"]}
    assert server.script("undo", "--side", "black", env=black).stdout.endswith("waiting on white  move 1\n")
    assert server.script("draw", "--side", "black", env=black).stdout.endswith("black offers a draw\n")
    assert server.run("draw", "accept", "--side", "white", *game, *white) == [
        "status: draw_agreed  winner: none (draw/abort)  move 1"
    ]


def test_a_move_whose_answer_is_lost_is_played_once(server):
    server.run("new", "--white", "api-user", "--black", "engine", "--level", "0")
    posts = []

    def lose_first_answer(path, _, body):
        answer = server.call(path, body)
        posts.extend([body] if body else [])
        return None if body and len(posts) == 1 else answer

    with stand_in(lose_first_answer) as proxy:
        lines = server.run("--url", proxy, "move", "Nf3", "--side", "white", *NOTES)
    assert [(post["color"], post["ply"]) for post in posts] == [("white", 1)] * 2
    assert server.run("move", "Nf3", "--side", "white", "--ply", "1", *NOTES) == lines
    assert len(server.call("/api/game/moves")["moves"]) == 2


def test_settings_and_the_newer_seats(server):
    assert server.run("set", "--level", "0", "--engine", "stockfish") == [
        "set levels = {'black': 0, 'white': 0}",
        "set engines = {'black': 'stockfish', 'white': 'stockfish'}",
    ]
    options = ["--black-weights", "search=0.9", "--black-judge", "search_hints=true", "--black-search", "depth=2"]
    server.run("new", "--white", "api-user", "--black", "jev", "--strategy", "tactical", "--seed", "4", *options)
    jev = server.call("/api/game")["jev"]["black"]
    assert (jev["weights"]["search"], jev["judge"]["search_hints"], jev["search"]["depth"]) == (0.9, True, 2)
    assert server.run("set", "--side", "white", "--name", "X") == ["set white name = 'X'"]
    assert server.run("move", "e4", "--side", "white", *NOTES)[1].endswith("by Jev (mock)")
    assert server.run("resign", "--side", "white", "--a") == ["status: aborted  winner: none (draw/abort)  move 2"]


def test_a_refusal_is_one_line(server, tmp_path):
    assert "YOUR MOVE" not in server.script("wait", "--side", "white").stdout
    assert server.refused("turn").startswith("error: 404: ")
    server.run("new", "--white", "api-user", "--black", "web-user")
    (tmp_path / "wide.pgn").write_text("1. e4", encoding="utf-16")
    with socket.socket() as unheard, stand_in(lambda *_: ["something else"]) as stranger:
        unheard.bind(("127.0.0.1", 0))
        for arguments, expected in [
            (["move", "e5", "--side", "black", *NOTES], "run wait --side black"),
            (["join", "--side", "black"], "web-user"),
            (["set"], "nothing to set"),
            (["set", "--name", "X"], "--side"),
            (["resign"], "--abort"),
            (["transcript"], "error: 400: "),
            (["--game", "../game", "turn"], "error: 404: "),
            (["--token", "a\nb", "turn"], "error: "),
            ([*AGENTS, "--level", "99"], "error: 400: level"),
            ([*AGENTS, "--pgn-file", tmp_path / "wide.pgn"], "UTF-8"),
            (["--url", f"http://127.0.0.1:{unheard.getsockname()[1]}/", "turn"], "error: cannot reach"),
            (["--url", "nonsense", "turn"], "error: cannot reach"),
            (["--url", stranger, "turn"], "check --url"),
        ]:
            assert expected in server.refused(*arguments), arguments
    assert server.script("turn", "--url", server.url).returncode == 2
    assert server.call("/api/game")["last_move"] is None


def test_a_narrow_encoding_and_a_closed_pipe_do_no_harm(server):
    server.run(*AGENTS)
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    assert server.script("move", "e4", "--side", "white", *NOTES, "--chat", "♞", env=ascii_only).returncode == 0
    command = [sys.executable, SKILL / "scripts/chess.py", "--url", server.url, "turn"]
    with subprocess.Popen(command, env=CLEAN, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_bare_move_shows_the_next_position(server):
    server.run("new", "--white", "api-user", "--black", "engine", "--level", "0")
    lines = server.run("move", "e4", "--side", "white", "--legal")
    assert lines[3:] == server.run("turn", "--side", "white", "--legal")[2:]
    assert lines[-2].startswith("legal in SAN: ") and " Ke2" in lines[-2]


def test_a_bad_move_is_refused_with_the_servers_reason_first(server):
    server.run(*AGENTS)
    for typed, reason in [("e5", "e5 is not legal: "), ("a\nb", "is not a move")]:
        first, second = server.script("move", typed, "--side", "white").stderr.splitlines()
        assert first.startswith("error: 400: ") and reason in first
        assert second.startswith(f"error: {typed!r} is not legal in this position. Legal moves (20): ")


def test_the_digest_says_how_to_castle_in_chess960(server):
    server.run(*AGENTS, "--variant", "chess960", "--position", "0")
    digest = server.run("turn", "--side", "white")
    assert "  1 B B Q N N R K R" in digest
    assert any(line.startswith("Chess960: castle") for line in digest)
