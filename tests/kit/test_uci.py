"""`computer-chess uci`, driven by python-chess's engine client."""

import re
import subprocess
import threading
from contextlib import contextmanager

import chess
import chess.engine
import pytest
from conftest import BINARY, CLEAN, stand_in


def engine(player):
    return chess.engine.SimpleEngine.popen_uci([str(BINARY), "uci", player], env=CLEAN, timeout=60)


def model(url):
    return f"llm:openai/any,base_url={url},prompt=legal"


def first_legal(_path, _headers, body):
    move = re.search(r"Your legal moves: ([^,\n]+)", body["messages"][0]["content"])[1]
    return {"choices": [{"message": {"content": f"Because.\nbestmove a1a1\nFinal answer: {move}"}}]}


@pytest.mark.parametrize(("player", "start"), [("jev:code-only", None), ("sparring:12", 77), ("stockfish:2", 518)])
def test_whole_games_against_a_model(player, start):
    board = chess.Board() if start is None else chess.Board.from_chess960_pos(start)
    limit = chess.engine.Limit(white_clock=60, black_clock=60, white_inc=1, black_inc=1, remaining_moves=20)
    with stand_in(first_legal) as url, engine(player) as white, engine(model(url)) as black:
        while not board.is_game_over(claim_draw=True):
            result = (white if board.turn else black).play(board, limit, info=chess.engine.INFO_ALL)
            assert board.turn or result.info["string"].startswith("Reply: Because. bestmove a1a1 Final")
            board.push(result.move)
    assert board.result(claim_draw=True) in ("1-0", "1/2-1/2")


@contextmanager
def talking_to(player):
    """Gives a function that sends lines, and returns all that the engine prints up to a line that begins with `last`."""
    command = [BINARY, "uci", player]
    with subprocess.Popen(command, env=CLEAN, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(lines, last="bestmove"):
            print(lines, file=process.stdin, flush=True)
            printed = []
            for line in process.stdout:
                printed.append(line.strip())
                if line.startswith(last):
                    break
            return printed

        try:
            yield ask
        finally:
            process.kill()


@pytest.mark.parametrize("orders", ["go infinite\nstop", "go wtime 1 btime 1", "go movetime 1"])
def test_a_model_finishes_its_answer_however_it_is_hurried(orders):
    asked, released = threading.Event(), threading.Event()

    def slow(_path, _headers, body):
        if body:
            asked.set()
            released.wait(120)
        return {"choices": [{"message": {"content": "Na3"}}]}

    with stand_in(slow) as url, talking_to(model(url)) as ask:
        assert ask(f"{orders}\nisready", "readyok") == ["readyok"]
        assert asked.wait(120)
        assert ask("stop\nisready", "readyok") == ["readyok"]
        released.set()
        assert ask("")[-1] == "bestmove b1a3"


@pytest.mark.parametrize("player", ["stockfish:20,depth=64", "jev:code-only,depth=64,budget_ms=60000", "sparring:16"])
@pytest.mark.parametrize("orders", ["go infinite\nstop", "go ponder\nstop", "go wtime 1 btime 1", "go movetime 1"])
def test_a_hurried_search_gives_its_best_move_so_far(player, orders):
    hanging_queen = "position startpos moves e2e4 e7e5 g1f3 d8h4"
    with talking_to(player) as ask:
        assert ask(f"{hanging_queen}\n{orders}")[-1] == "bestmove f3h4"


@pytest.mark.parametrize("player", ["stockfish:20", "jev:code-only"])
def test_a_mate_is_scored_as_one(player):
    with engine(player) as white:
        for fen, moves in [("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", 1), ("7k/8/6K1/8/8/8/8/R7 b - - 0 1", -1)]:
            result = white.play(chess.Board(fen), chess.engine.Limit(depth=16), info=chess.engine.INFO_SCORE)
            assert result.info["score"].relative == chess.engine.Mate(moves)


@pytest.mark.parametrize(
    ("moves", "last", "best"),
    [("f2f3 e7e5 g2g4", "info depth", "d8h4"), ("f2f3 e7e5 g2g4 d8h4", None, "0000"), ("e2e5", "info string", "0000")],
)
def test_a_pondering_search_sends_no_move_before_it_is_told_to(moves, last, best):
    with talking_to("jev:code-only") as ask:
        printed = ask(f"position startpos moves {moves}\ngo ponder" + ("" if last else "\nisready"), last or "readyok")
        printed += ask("isready", "readyok")
        assert not any(line.startswith("bestmove") for line in printed)
        assert ask("ponderhit")[-1] == f"bestmove {best}"


def test_a_model_that_spends_its_tries_is_lent_no_move():
    with stand_in(lambda *_: {"choices": [{"message": {"content": "Hmm."}}]}) as url:
        command = [BINARY, "uci", model(url)]
        done = subprocess.run(command, env=CLEAN, input="go\n", capture_output=True, text=True, check=True)
    assert done.stdout.count("Refused (unreadable)") == 3 and done.stdout.endswith("bestmove 0000\n")


def test_it_takes_the_options_that_lichess_bot_sets_by_default():
    options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}
    with engine("sparring:3") as player:
        player.configure(options)
        result = player.play(chess.Board(), chess.engine.Limit(time=10), ponder=True)
    assert result.move in chess.Board().legal_moves
