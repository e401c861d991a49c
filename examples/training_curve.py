"""Trains a tiny chess policy, rates each checkpoint, and plots the curve.

Needs the computer-chess wheel, and: pip install chess matplotlib

The policy looks at each move alone, and learns what it gains once the opponent has made its best capture. Put your own
model in its place: the part to keep is the loop in `main`.
"""

import argparse
import random
import secrets

import chess
import computer_chess
from matplotlib.figure import Figure

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}
MATE_REWARD = 30
LEARNING_RATE = 0.05
#: The noise on each move's value, which training must outgrow.
EXPLORATION = 0.5


def features(board: chess.Board, move: chess.Move) -> list[str]:
    found = [f"takes {board.piece_type_at(move.to_square)}", f"promotes to {move.promotion}"]
    board.push(move)
    if board.is_checkmate():
        found.append("mates")
    found += {f"leaves {board.piece_type_at(reply.to_square)}" for reply in board.generate_legal_captures()}
    board.pop()
    return found


def worth_at(board: chess.Board, square: chess.Square) -> int:
    piece = board.piece_type_at(square)
    return WORTH[piece] if piece else 0


def reward(board: chess.Board, move: chess.Move) -> int:
    gain = worth_at(board, move.to_square) + (WORTH[move.promotion] if move.promotion else 0)
    board.push(move)
    loss = max((worth_at(board, reply.to_square) for reply in board.generate_legal_captures()), default=0)
    is_mate = board.is_checkmate()
    board.pop()
    return MATE_REWARD if is_mate else gain - loss


class Policy:
    def __init__(self) -> None:
        self.weights: dict[str, float] = {}
        self.board = chess.Board()

    def value(self, board: chess.Board, move: chess.Move) -> float:
        return sum(self.weights.get(feature, 0) for feature in features(board, move))

    def train_step(self) -> None:
        if self.board.is_game_over():
            self.board.reset()
        move = random.choice(list(self.board.legal_moves))
        error = reward(self.board, move) - self.value(self.board, move)
        for feature in features(self.board, move):
            self.weights[feature] = self.weights.get(feature, 0) + LEARNING_RATE * error
        self.board.push(move)

    def play(self, turn: computer_chess.Turn) -> chess.Move:
        board = chess.Board(turn.fen)
        return max(board.legal_moves, key=lambda move: self.value(board, move) + random.gauss(0, EXPLORATION))


def plot(ratings: dict[int, computer_chess.Rating], path: str) -> None:
    figure = Figure()
    axes = figure.subplots()
    axes.set_xscale("symlog")
    axes.set(xlabel="Training steps", ylabel="Elo above random moves, with its 95% interval")
    known = {step: rating.elo for step, rating in ratings.items() if rating.elo is not None}
    axes.plot(list(known), list(known.values()), "o-")
    for step, rating in ratings.items():
        # Too few games give only a bound, so either end may be missing.
        ends = [end for end in (rating.elo_low, rating.elo_high) if end is not None]
        axes.plot([step] * len(ends), ends, "_-", color="gray")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, nargs="+", default=[0, 30, 300, 30_000], help="the checkpoints")
    parser.add_argument("--games", type=int, default=40, help="games for each checkpoint")
    parser.add_argument("--plot", default="curve.png")
    arguments = parser.parse_args()

    policy = Policy()
    # A name is a row of the leaderboard, so another training run must have other names.
    experiment = secrets.token_hex(2)
    ratings: dict[int, computer_chess.Rating] = {}
    for step in range(max(arguments.steps) + 1):
        if step in arguments.steps:
            rating = computer_chess.rate(policy.play, name=f"{experiment}-step-{step}", games=arguments.games)
            print(f"step {step}: {rating!r}")
            ratings[step] = rating
        policy.train_step()
    plot(ratings, arguments.plot)


if __name__ == "__main__":
    main()
