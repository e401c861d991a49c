"""`import computer_chess`, each time in a Python of its own."""

import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
from conftest import BINARY, CLEAN, ROOT, python

PREAMBLE = "import computer_chess as cc, chess, random, sys, threading, time\n"


@pytest.fixture
def env(tmp_path):
    paths = {"PYTHONPATH": ROOT / "python", "CHESS_PROGRAM": BINARY, "CHESS_DATA_DIR": tmp_path / "data"}
    return {name: str(path) for name, path in paths.items()}


def run(env, source):
    done = python("-c", PREAMBLE + textwrap.dedent(source), env=env)
    assert done.returncode == 0, done.stderr
    return done


def runs(env):
    listed = subprocess.run([BINARY, "runs", "--json"], env=CLEAN | env, capture_output=True, check=True)
    return json.loads(listed.stdout)["runs"]


def processes_of(env):
    """Every process that has inherited the test's data folder."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if env["CHESS_DATA_DIR"].encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            continue
    return found


def test_a_function_is_rated_and_is_on_the_leaderboard(env):
    done = run(
        env,
        """
        def first(turn):
            assert threading.current_thread() is threading.main_thread()
            board = chess.Board(turn.start_fen)
            for move in turn.moves:
                board.push_uci(move)
            assert board.fen() == turn.fen and turn.color == chess.COLOR_NAMES[board.turn]
            assert turn.legal_moves == sorted(move.uci() for move in board.legal_moves)
            return next(iter(board.legal_moves))

        result = cc.rate(first, name="runs/a=1 é", games=2, start=0)
        row = cc.leaderboard()["runs/a=1 é"]
        assert result.games == row.games == result.wins + result.draws + result.losses == 2
        assert result.provisional and row.report["cost_per_game"] is None
        print(result)
        """,
    )
    assert done.stdout.startswith("runs/a=1 é vs ladder\nScore:")


def test_functions_without_names_are_never_taken_for_each_other(env):
    run(
        env,
        """
        result = cc.match(lambda turn: turn.legal_moves[0], lambda turn: "Pass", games=2)
        assert result.wins == 2 and result.report["conduct"]["b"]["forfeits"] == {"out_of_tries": 2}
        cc.match(lambda turn: turn.legal_moves[0], "sparring:0", games=2, progress=False)
        cc.match(lambda turn: "Pass", "sparring:0", games=2, progress=False)
        assert len([row for row in cc.leaderboard() if row.rung is None]) == 4
        """,
    )


def test_prose_is_read_and_a_refusal_is_told(env, tmp_path):
    (tmp_path / "mate.epd").write_text("k7/8/1K6/8/8/8/8/7R w - - bm Rh8#;")
    run(
        env,
        f"""
        def solver(turn):
            return "Rh7 is slow \\ud83d.\\nFinal answer: Rh8#" if "Qh8 is not legal" in str(turn.refusals) else "Qh8"

        result = cc.puzzles(solver, file={str(tmp_path / "mate.epd")!r})
        assert (result.solved, result.puzzles, result.report["conduct"]["a"]["illegal"]) == (1, 1, 1)
        """,
    )


def test_games_are_played_side_by_side_where_asked(env):
    run(
        env,
        """
        together = threading.Barrier(4, timeout=120)

        def in_step(turn):
            together.wait()
            return "Pass"

        assert cc.match(in_step, "sparring:0", games=4, concurrency=4).losses == 4
        """,
    )


@pytest.mark.parametrize("concurrency", [1, 2])
def test_an_exception_is_passed_on_unscored_and_the_run_can_be_resumed(env, concurrency):
    call = f"cc.match(play, 'sparring:0', name='v1', games=2, max_plies=14, concurrency={concurrency}, resume=True)"
    run(
        env,
        f"""
        def play(turn):
            return turn.legal_moves[0] if len(turn.moves) < 10 else {{}}["out of memory"]

        try:
            {call}
        except KeyError as error:
            sys.exit(error.args != ("out of memory",))
        sys.exit("no exception")
        """,
    )
    (stopped,) = runs(env)
    assert (stopped["status"], stopped["games"]) == ("stopped", 0) and processes_of(env) == []

    run(
        env,
        f"""
        asked = []
        play = lambda turn: asked.append(len(turn.moves)) or turn.legal_moves[0]
        result = {call}
        assert (result.id, result.draws) == ({stopped["id"]!r}, 2) and asked.count(8) == 0, asked
        """,
    )


def test_bad_calls_raise_with_their_cause(env):
    run(
        env,
        """
        import pytest

        for kind, words, call in [
            (cc.Error, "ask for 2 or 4", lambda: cc.rate("sparring:0", games=3)),
            (cc.Error, "--gmaes", lambda: cc.rate("sparring:0", gmaes=2)),
            (cc.Error, "a player is", lambda: cc.rate("--help")),
            (TypeError, "returned None", lambda: cc.rate(lambda turn: None)),
            (ValueError, "comma", lambda: cc.rate(print, name="a,prompt=x")),
            (ValueError, "1 to 40 characters", lambda: cc.rate(print, name="a" * 41)),
            (ValueError, "both be called", lambda: cc.match(print, input, name="a", name_b="a")),
        ]:
            with pytest.raises(kind, match=words):
                call()
        """,
    )


@pytest.mark.parametrize(("concurrency", "sent"), [(1, signal.SIGINT), (2, signal.SIGINT), (1, signal.SIGKILL)])
def test_no_process_is_left_after_ctrl_c_or_a_kill(env, concurrency, sent):
    source = f"""
import signal

# A shell starts a background job with Ctrl-C ignored, and this process would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

def slow(turn):
    if len(turn.moves) >= 10:
        print("thinking", flush=True)
        time.sleep(600)
    return turn.legal_moves[0]

cc.match(slow, "stockfish:1", concurrency={concurrency})
"""
    command = [sys.executable, "-c", PREAMBLE + source]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=CLEAN | env, text=True, start_new_session=True, **pipes) as caller:
        assert "thinking" in caller.stdout.readline()
        assert len(processes_of(env)) >= 3
        os.killpg(caller.pid, sent)
        assert ("KeyboardInterrupt" in caller.stderr.read()) == (sent == signal.SIGINT)

    # Nobody waits for the program after a kill, so it may take a moment to notice.
    for _ in range(600 if sent == signal.SIGKILL else 0):
        if processes_of(env):
            time.sleep(0.1)
    assert processes_of(env) == []
    assert [(run["status"], run["games"]) for run in runs(env)] == [("stopped", 0)]


def test_the_example_rates_each_checkpoint_and_plots_the_curve(env, tmp_path):
    flags = ["--steps", 0, 200, "--games", 2, "--plot", tmp_path / "curve.png"]
    done = python(ROOT / "examples/training_curve.py", *flags, env=env | {"MPLCONFIGDIR": str(tmp_path)})
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("games=2") == 2 and (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_leaderboards_advice_is_a_call_that_extends_the_rating(env):
    run(
        env,
        """
        first = cc.rate(lambda turn: "Pass", name='v"1', games=2, start=800, tries=1, seed=5)
        advice = cc.leaderboard()['v"1'].report["command"]
        longer = eval(advice, {"computer_chess": cc, "FUNCTION": lambda turn: "Pass"})
        assert longer.id == first.id and longer.games > 2, advice
        """,
    )


def test_a_function_can_continue_the_pgn(env):
    run(
        env,
        """
        def continuing(turn):
            return " e4 e5 2. Nf3" if turn.pgn == "1." else " Nc6 2. d4 e5"

        result = cc.match(continuing, "sparring:0", prompt="pgn", book="start", games=2, max_plies=2)
        assert (result.draws, result.report["conduct"]["a"]["moves"]) == (2, 2)
        """,
    )


def test_two_users_functions_of_one_name_are_two_players(env):
    for user in ["ada", "bo"]:
        run(env | {"USER": user}, "cc.match(lambda turn: 'Pass', 'sparring:0', name='step-1', games=2)")
    run(env, "assert 'step-1' in (board := cc.leaderboard()) and len([r for r in board if r.rung is None]) == 2")
