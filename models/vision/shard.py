"""Training samples for all three networks, saved together."""

from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np

from .crops import MARKS, TILE, cut
from .render.paint import Array

UNKNOWN = -99.0
JUNCTION, FACE, IGNORE = 1, 2, 3


class Shard:
    """Labels, with UNKNOWN where there is none:

    finder: rows of (JUNCTION, FACE or IGNORE; x; y; face to foot x, y; on the edge; on a river bank)
    point: state; face x, y from the crop's centre, and its radius, in cells
    glyph: kind; is red; character; angle
    """

    def __init__(self) -> None:
        self.arrays: dict[str, list[Array]] = defaultdict(list)

    def add(self, net: str, picture: Array, label: Array | list[float]) -> None:
        self.arrays[net].append(picture)
        self.arrays[f"{net}_labels"].append(np.array(label, np.float32))

    def add_tile(self, rng: Random, picture: Array, marks: Array, axes: Array, whole: bool = True) -> None:
        """A tile from anywhere in the picture. Unless `whole`, its junctions are not all marked."""
        centre = np.array([rng.uniform(0.12, 0.88) * picture.shape[1], rng.uniform(0.12, 0.88) * picture.shape[0]])
        back = np.linalg.inv(axes).T
        marks = marks.copy()
        marks[:, 1:3] = (marks[:, 1:3] - centre) @ back + (TILE - 1) / 2
        known = marks[:, 3] != UNKNOWN
        marks[known, 3:5] = marks[known, 3:5] @ back
        marks = marks[((marks[:, 1:3] > -4) & (marks[:, 1:3] < TILE + 4)).all(1)][: MARKS - 1]
        label = np.zeros((MARKS, 7), np.float32)
        label[: len(marks)] = marks
        label[-1, 1] = whole
        self.add("finder", cut(picture, centre, axes * TILE, TILE), label)

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **{name: np.stack(rows) for name, rows in self.arrays.items()})
        partial.rename(path)
