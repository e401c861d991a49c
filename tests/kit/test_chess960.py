"""Chess960's rules, against python-chess."""

import io
import random

import chess
import chess.pgn

AGENTS = {"white": "api-user", "black": "api-user"}


def test_all_960_starts(server):
    for number in range(960):
        state = server.call("/api/games", AGENTS | {"variant": "chess960", "position": number})["state"]
        assert state["fen"] == chess.Board.from_chess960_pos(number).fen()


def random_game(rng):
    """Kings and rooks mostly wait, so that castling comes up."""
    board = chess.Board.from_chess960_pos(rng.randrange(960))
    while len(board.move_stack) < 70 and not board.is_game_over(claim_draw=True):
        moves = list(board.legal_moves)
        waits = [board.piece_type_at(move.from_square) in (chess.KING, chess.ROOK) for move in moves]
        weights = [
            30 if board.is_castling(move) else 0.05 if wait else 1 for move, wait in zip(moves, waits, strict=True)
        ]
        board.push(rng.choices(moves, weights)[0])
    return board


def test_random_games_through_import_and_export(server):
    rng, castlings = random.Random(960), 0
    for number in range(300):
        board = random_game(rng)
        game = chess.pgn.Game.from_board(board)
        game.headers["FEN"] = board.root().fen(shredder=number % 2 == 1)
        path = "/api/games/" + server.call("/api/games", AGENTS | {"pgn": str(game)})["id"]
        state = server.call(path)
        assert state["fen"] == board.fen()
        assert [move["uci"] for move in server.call(f"{path}/moves")["moves"]] == [m.uci() for m in board.move_stack]
        if not state["game_over"]:
            assert set(server.call(f"{path}/legal-moves")["moves"].split()) == {m.uci() for m in board.legal_moves}
            server.call(f"{path}/abort", {})
        written = server.call(f"{path}/transcript?format=standard")
        back = chess.pgn.read_game(io.StringIO(written))
        assert not back.errors and back.board().chess960 and list(back.mainline_moves()) == board.move_stack
        castlings += sum(word.startswith("O-O") for word in written.split())
    assert castlings > 150
