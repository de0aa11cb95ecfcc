"""Fits the margin of draws in src/engine/margin.rs, by playing out endings in which one side leads."""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import uci

ENDING_PIECES = 4
# A game's last plies are left out, so that its final position stays fit for measuring.
SPARED_PLIES = 12
LEADS_CP = range(60, 500)
WON_CP = 900
LEVEL_CP = 15
LEVEL_PLIES = 6
IDLE_PLIES = 60
LOGISTIC_CP = 200
BANDS = [60, 150, 200, 250, 300, 400, 500]


def endings(engine: uci.Engine, games: Path) -> Iterator[str]:
    """At most one position of each game, as a FEN."""
    rng = Random(1)
    lines = [moves[:-SPARED_PLIES] for _, moves in uci.read_games(games)]
    rng.shuffle(lines)
    for moves in lines:
        engine.set_up("startpos", moves[: rng.randint(len(moves) * 3 // 4, len(moves))])
        board, turn = engine.fen().split()[:2]
        if sum(letter in "RNCrnc" for letter in board) <= ENDING_PIECES:
            yield f"{board} {turn} - - 0 1"


def play_out(engine: uci.Engine, fen: str, nodes: int) -> float:
    """The points of the side to move."""
    moves: list[str] = []
    level_plies = 0
    while True:
        engine.set_up(f"fen {fen}", moves)
        idle_plies = int(engine.fen().split()[4])
        cp, move = engine.search(nodes)
        if abs(cp) >= WON_CP:
            return float((cp > 0) == (len(moves) % 2 == 0))
        level_plies = level_plies + 1 if abs(cp) < LEVEL_CP else 0
        if level_plies >= LEVEL_PLIES or idle_plies >= IDLE_PLIES:
            return 0.5
        moves.append(move)


def trials(engine: uci.Engine, args: argparse.Namespace) -> Iterator[tuple[int, float]]:
    """A lead, and the points that it earned."""
    for fen in endings(engine, args.games):
        engine.set_up(f"fen {fen}", [])
        cp, _ = engine.search(args.nodes)
        if abs(cp) in LEADS_CP:
            points = play_out(engine, fen, args.nodes)
            yield abs(cp), points if cp > 0 else 1 - points


def fit(args: argparse.Namespace) -> None:
    with uci.started(args.jipu) as engine:
        engine.tell("setoption name Without value margin")
        lead, earned = np.array(list(itertools.islice(trials(engine, args), args.count))).T

    def expected(margin: int, step: int) -> np.ndarray:
        discounted = lead / (1 + np.exp((margin - lead) / step))
        return np.asarray(1 / (1 + np.exp(-discounted / LOGISTIC_CP)))

    candidates = itertools.product(range(0, 500, 5), range(20, 200, 5))
    margin, step = min(candidates, key=lambda numbers: np.mean((expected(*numbers) - earned) ** 2))
    print(f"margin {margin}, step {step}, from {len(lead)} endings")
    for low, high in itertools.pairwise(BANDS):
        if (band := (lead >= low) & (lead < high)).any():
            fitted = expected(margin, step)[band].mean()
            print(f"lead {low}-{high}: {band.sum()} endings, {fitted:.2f} expected, {earned[band].mean():.2f} real")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help=uci.GAMES_HELP)
    parser.add_argument("--jipu", default="target/release/jipu")
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--nodes", type=int, default=10_000)
    fit(parser.parse_args())
