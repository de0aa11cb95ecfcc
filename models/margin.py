"""Fits the margin of draws in src/engine/margin.rs to the results of masters' endings in which one side leads."""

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
# The scale of the annotator's winning chances.
LOGISTIC_CP = 145
BANDS = [60, 100, 150, 200, 250, 300, 400, 600]


def leads(engine: uci.Engine, args: argparse.Namespace) -> Iterator[tuple[int, float]]:
    """A lead in an ending, and the points that it earned. There is at most one for each game."""
    games = uci.read_games(args.games)
    Random(1).shuffle(games)
    for red_points, moves in games:
        engine.set_up("startpos", moves[:-SPARED_PLIES])
        board, turn = engine.fen().split()[:2]
        if sum(letter in "RNCrnc" for letter in board) > ENDING_PIECES:
            continue
        cp, _ = engine.search(args.nodes)
        if BANDS[0] <= abs(cp) < BANDS[-1]:
            red_leads = (cp > 0) == (turn == "w")
            yield abs(cp), red_points if red_leads else 1 - red_points


def fit(args: argparse.Namespace) -> None:
    with uci.started(args.jipu) as engine:
        engine.tell("setoption name Without value margin")
        lead, earned = np.array(list(itertools.islice(leads(engine, args), args.count))).T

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
    parser.add_argument("--count", type=int, default=1500)
    parser.add_argument("--nodes", type=int, default=50_000)
    fit(parser.parse_args())
