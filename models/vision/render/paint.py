"""Colours, textures and blending. Pictures are BGR, as OpenCV has them."""

import colorsys
from functools import cache
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Span = tuple[float, float]


def hsv(rng: Random, hue: Span, saturation: Span, value: Span) -> Array:
    """A colour from ranges of hue (degrees), saturation and value (0-1)."""
    rgb = colorsys.hsv_to_rgb(rng.uniform(*hue) % 360 / 360, rng.uniform(*saturation), rng.uniform(*value))
    return np.array(rgb[::-1], np.float32) * 255


def any_colour(rng: Random) -> Array:
    return hsv(rng, (0, 360), (0, rng.choice([0.2, 0.6, 1])), (0.05, 1))


def ink(colour: Array) -> tuple[int, ...]:
    """A colour as OpenCV's drawing functions want it."""
    return tuple(int(c) for c in np.clip(colour, 0, 255))


@cache
def _white_noise() -> Array:
    return np.random.default_rng(0).standard_normal((1400, 1400)).astype(np.float32)


def noise(rng: Random, size: tuple[int, int], across: int, down: int) -> Array:
    """Smooth noise of unit spread, `size` = (width, height), with so many bumps across and down."""
    across, down = min(max(across, 2), 1300), min(max(down, 2), 1300)
    x, y = rng.randrange(1400 - across), rng.randrange(1400 - down)
    smooth = cv2.INTER_CUBIC if size[0] * size[1] < 20000 else cv2.INTER_LINEAR
    return cv2.resize(_white_noise()[y : y + down, x : x + across], size, interpolation=smooth)


def colourise(field: Array, low: Array, high: Array) -> Array:
    """Maps a field of about -2..2 onto the colours between two."""
    ramp = np.clip(np.linspace(low, high, 256), 0, 255).astype(np.uint8)[:, None]
    return cv2.applyColorMap(cv2.convertScaleAbs(field + 2.5, alpha=51), ramp)


def wood(rng: Random, size: tuple[int, int], colour: Array, strength: float) -> Array:
    fine, coarse = rng.randint(60, 300), rng.randint(4, 25)
    turned = rng.random() < 0.5
    grain = noise(rng, size, *((fine, 6) if turned else (6, fine))) * rng.uniform(0.2, 0.8)
    grain += noise(rng, size, *((coarse, 3) if turned else (3, coarse))) * rng.uniform(0.2, 0.8)
    return colourise(grain, colour * (1 - strength * np.array([1.3, 1.1, 0.9])), colour * (1 + strength))


def surface(rng: Random, size: tuple[int, int]) -> Array:
    """A table, floor or cloth."""
    kind = rng.random()
    if kind < 0.35:
        return wood(rng, size, hsv(rng, (10, 45), (0.15, 0.8), (0.15, 0.85)), rng.uniform(0.1, 0.6))
    colour = np.full(3, 255.0) if kind < 0.45 else any_colour(rng)
    bumps = rng.choice([3, 8, 30, 120])
    other = colour * rng.uniform(0.6, 1) if rng.random() < 0.7 else any_colour(rng)
    picture = colourise(noise(rng, size, bumps, bumps), colour, other)
    if kind > 0.82:  # tiles and tartans, which must not pass for a board
        for _ in range(rng.randint(1, 3)):
            step, shade, width = rng.randint(9, 110), ink(any_colour(rng)), rng.randint(1, 9)
            for at in range(rng.randrange(step), max(size), step):
                cv2.line(picture, (at, 0), (at, size[1]), shade, width)
                cv2.line(picture, (0, at), (size[0], at), shade, width)
    return picture


def lettering(rng: Random, picture: Array, at: tuple[int, int], scale: float, colour: Array) -> None:
    text = "".join(rng.choices("ABCDEGHKLNOQTUXYaceghinotu 0123456789", k=rng.randint(2, 18)))
    weight = max(1, round(scale * rng.uniform(1, 3)))
    cv2.putText(picture, text, at, rng.choice([0, 2, 3, 4, 6, 7]), scale, ink(colour), weight, cv2.LINE_AA)


def clutter(rng: Random, picture: Array, count: int) -> None:
    """Clocks, cups, cables and signs."""
    height, width = picture.shape[:2]
    for _ in range(count):
        x, y, reach = rng.randrange(width), rng.randrange(height), rng.randint(6, max(8, width // 5))
        colour, kind = any_colour(rng), rng.randrange(5)
        if kind == 0:
            box = cv2.boxPoints(((x, y), (reach * 2, reach * rng.uniform(0.2, 2)), rng.uniform(0, 180)))
            cv2.fillConvexPoly(picture, box.astype(np.int32), ink(colour), cv2.LINE_AA)
        elif kind == 1:
            axes = (reach, int(reach * rng.uniform(0.3, 1)))
            cv2.ellipse(picture, (x, y), axes, rng.uniform(0, 180), 0, 360, ink(colour), rng.choice([-1, -1, 2, 5]))
        elif kind == 2:
            path = np.cumsum([[x, y]] + [[rng.gauss(0, reach), rng.gauss(0, reach)] for _ in range(4)], axis=0)
            cv2.polylines(picture, [path.astype(np.int32)], False, ink(colour), rng.randint(1, 5), cv2.LINE_AA)
        else:
            lettering(rng, picture, (x, y), rng.uniform(0.3, 1.5), colour)


def blend(picture: Array, x: int, y: int, colour: Array, alpha: Array) -> None:
    """Lays a colour or a picture over `picture`, with its top left corner at (x, y)."""
    x0, y0 = max(x, 0), max(y, 0)
    x1, y1 = min(x + alpha.shape[1], picture.shape[1]), min(y + alpha.shape[0], picture.shape[0])
    if x1 <= x0 or y1 <= y0:
        return
    part = np.s_[y0 - y : y1 - y, x0 - x : x1 - x]
    under, weight = picture[y0:y1, x0:x1], np.ascontiguousarray(alpha[part], np.float32)
    if colour.ndim == 1:
        over = cv2.rectangle(np.empty_like(under), (0, 0), (x1 - x0, y1 - y0), ink(colour), -1)
    else:
        over = colour[part]
    under[:] = cv2.blendLinear(over, under, weight, 1 - weight)
