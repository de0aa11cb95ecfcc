"""Fits engine/margins.txt: the lead at which masters win half their endings, for each balance of material.

It reads games' final positions, so leave out the games whose endings you measure with.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import uci

HEADER = "jipu-margins 1"
# These two are also in src/engine/margin.rs.
ENDING_PIECES = 4
STEP_CP = 60
# A final position is agreed drawn or resigned, and shows the theory. An earlier one shows the practice.
PLIES_BEFORE_END = [0, 12]
LEADS_CP = range(40, 1000)
MOST_COUNTED = 3
# The pull of each term towards nothing, so that one game does not make a rule.
PRIOR_WEIGHT = 2.0
ROUNDS = 300
LEAST_TERM_CP = 10
TERMS = 7


@dataclass
class Lead:
    cp: int
    terms: list[str]
    won: bool


def terms_of(board: str) -> list[str]:
    """The names of the terms that add up to a margin. The side that leads is in capitals."""

    def letters(kinds: str) -> str:
        return "".join(kind * min(board.count(kind), MOST_COUNTED) for kind in kinds)

    attackers, defenders, guards = letters("RNCP"), letters("rnc"), letters("ab")
    return [
        "*:*:*",
        f"*:*:{guards}",
        f"*:{defenders}:{guards}",
        f"{attackers}:*:*",
        f"{attackers}:{defenders}:*",
        f"{attackers}:{defenders}:{guards}",
        f"+{letters('CAB')}",
    ]


def leads(engine: uci.Engine, args: argparse.Namespace) -> Iterator[Lead]:
    for red_points, moves in uci.read_games(args.games):
        for plies in PLIES_BEFORE_END:
            engine.set_up("startpos", moves[: len(moves) - plies])
            board, turn = engine.fen().split()[:2]
            if sum(letter in "RNCrnc" for letter in board) > ENDING_PIECES:
                break
            engine.set_up(f"fen {board} {turn} - - 0 1", [])
            cp, _ = engine.search(args.nodes)
            if abs(cp) not in LEADS_CP:
                continue
            if (cp > 0) == (turn == "w"):
                yield Lead(abs(cp), terms_of(board), red_points == 1)
            else:
                yield Lead(abs(cp), terms_of(board.swapcase()), red_points == 0)


def fit(found: list[Lead]) -> dict[str, float]:
    """Logistic regression, by Newton's steps on one kind of term at a time."""
    names, indices = np.unique([term for lead in found for term in lead.terms], return_inverse=True)
    indices = indices.reshape(-1, TERMS)
    steps = np.array([lead.cp for lead in found]) / STEP_CP
    won = np.array([lead.won for lead in found])
    margins = np.zeros(len(names))
    margins[indices[0, 0]] = np.median(steps)
    for _ in range(ROUNDS):
        for column in indices.T:
            chance = 1 / (1 + np.exp(margins[indices].sum(axis=1) - steps))
            slope = np.bincount(column, chance - won, len(names)) - PRIOR_WEIGHT * margins
            curvature = np.bincount(column, chance * (1 - chance), len(names)) + PRIOR_WEIGHT
            used = np.unique(column)
            margins[used] += (slope / curvature)[used]
    return dict(zip(names, margins * STEP_CP, strict=True))


def main(args: argparse.Namespace) -> None:
    with uci.started(args.jipu) as engine:
        engine.tell("setoption name Without value margin")
        found = list(leads(engine, args))
    rows = [f"{name} {cp:.0f}" for name, cp in fit(found).items() if abs(cp) >= LEAST_TERM_CP]
    args.output.write_text("\n".join([HEADER, *rows, ""]), encoding="utf-8", newline="\n")
    print(f"{len(rows)} terms, from {len(found)} positions")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help=uci.GAMES_HELP)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parent / "engine/margins.txt")
    parser.add_argument("--jipu", default="target/release/jipu")
    parser.add_argument("--nodes", type=int, default=20_000)
    main(parser.parse_args())
