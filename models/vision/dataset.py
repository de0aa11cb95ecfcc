"""Writes the training shards that are still missing."""

import argparse
from pathlib import Path

import cv2

from . import real, synthetic
from .render import glyphs

SCENES = 200  # in a shard


def build(data: Path, work: Path, shards: range) -> None:
    cv2.setNumThreads(1)
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "real.npz").exists():
        real.gather(data / "photos" / "train").save(work / "real.npz")
    styles = glyphs.from_folder(data / "glyphs")
    for seed in shards:
        path = work / f"rendered-{seed:04}.npz"
        if not path.exists():
            synthetic.render(seed, styles, SCENES).save(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with glyphs/ and photos/train/")
    parser.add_argument("work", type=Path, help="folder for the shards")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--shards", type=int, default=120)
    args = parser.parse_args()
    build(args.data, args.work, range(args.first, args.first + args.shards))
