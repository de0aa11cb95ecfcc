"""Fits the annotator's winning chances to the results of real games: one searched position from each."""

import argparse
import csv
import subprocess
from pathlib import Path
from random import Random

import numpy as np

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
BOOK_PLIES = 16
BANDS = [0, 50, 100, 200, 400, 800, 10_000]


def search(jipu: str, lines: list[list[str]], nodes: int) -> list[int | None]:
    """Each line's score for Red, or None for a mate."""
    asked = [f"ucinewgame\nposition startpos moves {' '.join(line)}\ngo nodes {nodes}\n" for line in lines]
    scores: list[int | None] = []
    with subprocess.Popen([jipu, "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        assert engine.stdin
        assert engine.stdout
        engine.stdin.write("setoption name OwnBook value false\n")
        for line, question in zip(lines, asked, strict=True):
            print(question, file=engine.stdin, flush=True)
            score = None
            for words in map(str.split, engine.stdout):
                if words[0] == "bestmove":
                    break
                if "score" in words:
                    unit, value = words[words.index("score") + 1 :][:2]
                    score = int(value) * (-1) ** len(line) if unit == "cp" else None
            scores.append(score)
    return scores


def fit(args: argparse.Namespace) -> None:
    with args.games.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        games = [(POINTS[row["result"]], row["moves"].split()) for row in rows if row["result"] in POINTS]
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
    parser.add_argument("games", type=Path, help='tab-separated values, with the columns "result" and "moves" (ICCS)')
    parser.add_argument("--jipu", default="target/release/jipu")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=100_000)
    fit(parser.parse_args())
