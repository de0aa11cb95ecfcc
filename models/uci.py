"""Asking jipu's engine for scores, and reading the games to ask about."""

import csv
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
MATE_CP = 30_000
GAMES_HELP = 'tab-separated values, with the columns "result" and "moves" (ICCS)'


def read_games(path: Path) -> list[tuple[float, list[str]]]:
    """Red's points and the moves, for each finished game."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(POINTS[row["result"]], row["moves"].split()) for row in rows if row["result"] in POINTS]


@dataclass
class Engine:
    commands: IO[str]
    answers: IO[str]

    def tell(self, command: str) -> None:
        print(command, file=self.commands, flush=True)

    def set_up(self, start: str, moves: list[str]) -> None:
        """`start` is "startpos", or "fen" and a FEN."""
        self.tell(f"position {start} moves {' '.join(moves)}")

    def fen(self) -> str:
        self.tell("d")
        return next(line.removeprefix("Fen:").strip() for line in self.answers if line.startswith("Fen:"))

    def search(self, nodes: int) -> tuple[int, str]:
        """The score for the side to move, and the best move."""
        self.tell(f"go nodes {nodes}")
        cp = -MATE_CP
        for words in map(str.split, self.answers):
            if words[0] == "bestmove":
                return cp, words[1]
            if "score" in words:
                unit, value = words[words.index("score") + 1 :][:2]
                mate_cp = MATE_CP if int(value) > 0 else -MATE_CP
                cp = int(value) if unit == "cp" else mate_cp
        raise SystemExit("the engine ended in mid-search")


@contextmanager
def started(jipu: str) -> Iterator[Engine]:
    with subprocess.Popen([jipu, "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin
        assert process.stdout
        engine = Engine(process.stdin, process.stdout)
        engine.tell("setoption name OwnBook value false")
        yield engine
