"""The crops that the networks read. `src/vision` cuts the same ones."""

import cv2
import numpy as np

from .render.paint import Array

TILE = 128  # of the finder's training pictures
STRIDE = 4
MARKS = 80  # at most, in a tile
POINT, POINT_CELLS = 32, 1.6
GLYPH, GLYPH_RADII = 40, 2.1
STORED, STORED_RADII = 48, 2.52  # glyph crops are kept with room to turn and shift
EMPTY, PIECE, HIDDEN = range(3)


def cut(picture: Array, centre: Array, axes: Array, size: int) -> Array:
    """A square of `size` pixels whose sides are the columns of `axes`, averaged where it shrinks."""
    fine = size * int(np.clip(np.linalg.norm(axes, axis=0).max() / size + 0.4, 1, 3))
    move = np.c_[axes / fine, centre - axes.sum(1) * (fine - 1) / 2 / fine]
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    crop = cv2.warpAffine(picture, move, (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return crop if fine == size else cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA)


def turned(angle: float) -> Array:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
