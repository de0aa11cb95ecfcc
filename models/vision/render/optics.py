"""Light, lens and compression."""

from random import Random

import cv2
import numpy as np

from .paint import Array, blend, noise


def relight(picture: Array, gain: Array) -> Array:
    """Multiplies by a small three-channel map of gains, stretched over the picture."""
    stretched = cv2.resize(np.clip(gain * 128, 0, 255).astype(np.uint8), picture.shape[1::-1])
    return cv2.multiply(picture, stretched, scale=1 / 128)


def glare(picture: Array, at: tuple[float, float], radius: float, strength: float) -> None:
    v, u = np.mgrid[-2:2:32j, -2:2:32j].astype(np.float32)
    side = int(4 * radius)
    spot = cv2.resize(np.clip(np.exp(-u * u - v * v) - 0.02, 0, 1) * strength, (side, side))
    blend(picture, int(at[0]) - side // 2, int(at[1]) - side // 2, np.full(3, 255.0), spot)


def degrade(rng: Random, picture: Array, cell: float) -> Array:
    height, width = picture.shape[:2]
    light = 1 + noise(rng, (96, 96), 3, 3) * rng.uniform(0, 0.2)
    if rng.random() < 0.35:  # cast shadows
        edge = noise(rng, (96, 96), rng.randint(3, 7), rng.randint(3, 7)) * rng.uniform(1, 12)
        light *= 1 - np.clip(edge - 1, 0, 1) * rng.uniform(0.15, 0.55)
    cast = np.exp(np.array([1, 0, -1]) * rng.gauss(0, 0.11) + [0, rng.gauss(0, 0.04), 0])
    picture = relight(picture, light[..., None] * cast * rng.choice([1, rng.uniform(0.8, 1.3), rng.uniform(0.35, 1)]))
    if rng.random() < 0.25:
        at = (rng.uniform(0, width), rng.uniform(0, height))
        glare(picture, at, cell * rng.uniform(0.6, 3), rng.uniform(0.2, 0.8))
    floor = rng.choice([0, 0, rng.uniform(-25, 55)])
    curve = np.linspace(0, 1, 256) ** np.exp(rng.gauss(0, 0.2)) * (255 - floor) + floor
    picture = cv2.LUT(picture, np.clip(curve, 0, 255).astype(np.uint8))
    if rng.random() < 0.7:
        picture = cv2.GaussianBlur(picture, (5, 5), rng.triangular(0.3, 0.3 + cell / 45, 0.4))
    if rng.random() < 0.3:  # phones sharpen
        amount = rng.uniform(0.3, 1.5)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.blur(picture, (5, 5)), -amount, 0)
    if rng.random() < 0.4:
        grain = noise(rng, (width, height), width * 2 // 3, height * 2 // 3) * rng.uniform(1, 6)
        picture = cv2.add(picture, cv2.merge([grain.astype(np.int8)] * 3), dtype=cv2.CV_8U)
    _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 95)])
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
