"""Fits the annotator's winning chances to the results of real games: one searched position from each."""

import argparse
from pathlib import Path
from random import Random

import numpy as np
import uci

BOOK_PLIES = 16
BANDS = [0, 50, 100, 200, 400, 800, 10_000]


def search(jipu: str, lines: list[list[str]], nodes: int) -> list[int | None]:
    """Each line's score for Red, or None for a mate."""
    scores: list[int | None] = []
    with uci.started(jipu) as engine:
        for line in lines:
            engine.tell("ucinewgame")
            engine.set_up("startpos", line)
            cp, _ = engine.search(nodes)
            scores.append(None if abs(cp) == uci.MATE_CP else cp * (-1) ** len(line))
    return scores


def fit(args: argparse.Namespace) -> None:
    games = uci.read_games(args.games)
    rng = Random(1)
    games = rng.sample([game for game in games if len(game[1]) > BOOK_PLIES], args.count)
    scores = search(args.jipu, [moves[: rng.randint(BOOK_PLIES, len(moves))] for _, moves in games], args.nodes)
    cp, points = np.array([(score, game[0]) for score, game in zip(scores, games, strict=True) if score is not None]).T
    scale = min(range(20, 1000), key=lambda scale: np.mean((1 / (1 + np.exp(-cp / scale)) - points) ** 2))
    print(f"scale {scale}, from {len(cp)} positions")
    lead, earned = np.abs(cp), np.where(cp < 0, 1 - points, points)
    for low, high in zip(BANDS, BANDS[1:], strict=False):
        if (band := (lead >= low) & (lead < high)).any():
            expected = np.mean(1 / (1 + np.exp(-lead[band] / scale)))
            print(f"lead {low}-{high}: {band.sum()} positions, {expected:.2f} expected, {earned[band].mean():.2f} real")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help=uci.GAMES_HELP)
    parser.add_argument("--jipu", default="target/release/jipu")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=100_000)
    fit(parser.parse_args())
