"""Training samples from photos with labelled piece boxes."""

import json
import math
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from .crops import EMPTY, PIECE, POINT, POINT_CELLS, STORED, STORED_RADII, cut, turned
from .render.glyphs import KINDS
from .render.paint import Array
from .render.scene import placement
from .shard import FACE, UNKNOWN, Shard


def _empty_points(rng: Random, shard: Shard, picture: Array, label: dict[str, Any]) -> None:
    grid = np.array([[0, 0], [8, 0], [8, 9], [0, 9]], np.float32)
    plane = cv2.getPerspectiveTransform(grid, np.array(label["corners"], np.float32))
    taken = placement(label["fen"])
    for x, y in rng.sample([(x, y) for x in range(9) for y in range(10) if (x, y) not in taken], 30):
        at, right, down = cv2.perspectiveTransform(np.array([[[x, y], [x + 1, y], [x, y - 1]]], np.float32), plane)[0]
        axes = np.c_[right - at, down - at] * POINT_CELLS
        shard.add("point", cut(picture, at, axes, POINT), [EMPTY, UNKNOWN, UNKNOWN, UNKNOWN])


def gather(folder: Path) -> Shard:
    rng, shard = Random(0), Shard()
    for labels in sorted(folder.glob("*/labels.jsonl")):
        for label in map(json.loads, labels.read_text().splitlines()):
            picture = cv2.imread(str(labels.parent / label["image"]))
            boxes = label.get("pieces", []) + label.get("uncoloured", [])
            if picture is None or not boxes:
                continue
            marks, sizes = [], []
            for box in boxes:
                low, high = np.array(box["box"][:2]), np.array(box["box"][2:])
                centre, radii = (low + high - 1) / 2, np.diag(high - low) * 0.46  # a box holds the body too
                marks.append([FACE, *centre, *[UNKNOWN] * 4])
                sizes.append(radii)
                if letter := box.get("piece"):
                    answer = [KINDS.index(letter.lower()), letter.isupper(), UNKNOWN, UNKNOWN]
                    shard.add("glyph", cut(picture, centre, radii * STORED_RADII, STORED), answer)
                if label.get("corners") or (not letter and rng.random() < 0.5):
                    axes = radii / rng.uniform(0.34, 0.44)
                    off = axes @ [rng.gauss(0, 0.1), rng.gauss(0, 0.1)]
                    shard.add("point", cut(picture, centre + off, axes * POINT_CELLS, POINT), [PIECE, *[UNKNOWN] * 3])
            if label.get("corners") and label.get("fen"):
                _empty_points(rng, shard, picture, label)
            for _ in range(6):
                axes = np.median(sizes, axis=0) / rng.uniform(5, 13) @ turned(rng.uniform(0, 2 * math.pi))
                shard.add_tile(rng, picture, np.array(marks), axes, whole=False)
    return shard
