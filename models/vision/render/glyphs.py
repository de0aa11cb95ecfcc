"""Characters as distance fields, so that weight and shape can be varied freely."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .paint import Array, noise

KINDS = "kabnrcp"
FORMS = {"k": "帥將帅将", "a": "仕士", "b": "相象", "n": "馬傌马", "r": "車俥车", "c": "炮砲包", "p": "兵卒"}
RIVER = "楚河漢汉界"
CHARACTERS = "".join(FORMS.values())
FIELD = 96
REACH = 36  # of a glyph's farthest stroke, in pixels of its field


@dataclass
class Glyph:
    field: Array  # distance into the strokes
    half_stroke: float

    @staticmethod
    def from_mask(mask: Array) -> "Glyph":
        ys, xs = np.nonzero(mask > 127)
        centre = (np.array([xs.min() + xs.max(), ys.min() + ys.max()]) / 2 + [xs.mean(), ys.mean()]) / 2
        scale = 2 * REACH / np.percentile(np.hypot(xs - centre[0], ys - centre[1]), 99)
        move = np.c_[np.eye(2) * scale, FIELD - centre * scale]
        inside = (cv2.warpAffine(mask, move, (2 * FIELD, 2 * FIELD)) > 127).astype(np.uint8)
        depth = cv2.distanceTransform(inside, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - inside, cv2.DIST_L2, 3)
        field = cv2.resize(depth / 2, (FIELD, FIELD), interpolation=cv2.INTER_AREA)
        return Glyph(field, float(np.percentile(field[field > 0], 85)))

    def mask(self, rng: Random, size: int, reach: float, half_stroke: float, warp: float) -> Array:
        """Coverage, `size` pixels square, reaching `reach` of the half-width, bent by `warp`."""
        v, u = (np.mgrid[:size, :size].astype(np.float32) + 0.5) * (2 / size / reach) - 1 / reach
        # Carvers swell a character to fill the round face.
        swell = 1 + rng.uniform(-0.25, 0.1) * warp * (1 - 2.4 * np.abs(u * v) / (u * u + v * v + 0.05)) * 0.6
        aspect, slant = 1 + rng.gauss(0, 0.08) * warp, rng.gauss(0, 0.08) * warp
        bumps, sway = rng.randint(3, 6), rng.uniform(0.02, 0.065) * warp
        x = (u * aspect + v * rng.gauss(0, 0.05) * warp) * swell + noise(rng, (size, size), bumps, bumps) * sway
        y = (v / aspect + u * slant) * swell + noise(rng, (size, size), bumps, bumps) * sway
        x, y = x * REACH + FIELD / 2, y * REACH + FIELD / 2
        depth: Array = cv2.remap(self.field, x, y, cv2.INTER_LINEAR, borderValue=-9.0)
        depth += min(max(half_stroke - self.half_stroke, -0.25 * self.half_stroke), 2.2)
        depth += noise(rng, (size, size), 7, 7) * (0.4 * warp * rng.random())
        return np.clip(depth * (size * reach / 2 / REACH) + 0.5, 0, 1)


Style = dict[str, Glyph]


def from_folder(folder: Path) -> list[Style]:
    """A style per subfolder, with masks named by code point. Broad, bold scripts count twice, as on real sets."""
    styles = []
    for style in sorted(path for path in folder.iterdir() if path.is_dir()):
        masks = {chr(int(p.stem, 16)): np.array(Image.open(p).convert("L")) for p in sorted(style.glob("*.png"))}
        common = any(word in style.name for word in ("reisho", "gmchess", "wei", "clerical", "kouzan", "shan", "yuji"))
        styles += [{char: Glyph.from_mask(mask) for char, mask in masks.items()}] * (2 if common else 1)
    return styles


def from_font(path: Path) -> list[Style]:
    font = ImageFont.truetype(str(path), 100)
    style = {}
    for char in CHARACTERS + RIVER:
        picture = Image.new("L", (128, 128))
        ImageDraw.Draw(picture).text((64, 64), char, fill=255, font=font, anchor="mm")
        if picture.getbbox():
            style[char] = Glyph.from_mask(np.array(picture))
    return [style]


def pick(rng: Random, styles: list[Style], char: str) -> Glyph:
    return rng.choice([style[char] for style in styles if char in style])
