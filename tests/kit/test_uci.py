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
def silent_model():
    done = threading.Event()
    with stand_in(lambda *_: done.wait(120) and None) as url:
        command = [BINARY, "uci", model(url)]
        with subprocess.Popen(command, env=CLEAN, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

            def ask(lines):
                print(lines, file=process.stdin, flush=True)
                return process.stdout.readline()

            try:
                yield ask
            finally:
                done.set()
                process.kill()


def test_it_obeys_isready_stop_and_the_clock_while_a_model_thinks():
    with silent_model() as ask:
        assert ask("position startpos\ngo infinite\nisready") == "readyok\n"
        for order in ["stop", "go wtime 300 btime 300", "go movetime 100"]:
            assert "drawn at random" in ask(order)
            assert chess.Move.from_uci(ask("").split()[1]) in chess.Board().legal_moves
        assert "e2e5 is not legal" in ask("position startpos moves e2e5")
        assert ask("go") == "bestmove 0000\n"


def test_a_model_that_spends_its_tries_is_lent_no_move():
    with stand_in(lambda *_: {"choices": [{"message": {"content": "Hmm."}}]}) as url:
        command = [BINARY, "uci", model(url)]
        done = subprocess.run(command, env=CLEAN, input="go\n", capture_output=True, text=True, check=True)
    assert done.stdout.count("Refused (unreadable)") == 3 and done.stdout.endswith("bestmove 0000\n")
