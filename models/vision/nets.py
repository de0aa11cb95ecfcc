"""The three networks. Plain convolutions at fixed sizes, which tract runs fastest."""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from .render.glyphs import CHARACTERS, KINDS

EMBEDDING = 64


def block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def dense(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """At a quarter of the size: junction, face, offset x and y, face to foot x and y, edge, river bank."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(block(3, 16, 2, 4), block(16, 32, 2, 4), block(32, 32))
        self.middle = nn.Sequential(block(32, 48, 2), block(48, 48))
        self.coarse = nn.Sequential(block(48, 64, 2), block(64, 64), block(64, 64), block(64, 48, kernel=1))
        self.rise = block(48, 32)
        maps = nn.Conv2d(32, 8, 1)
        maps.bias = nn.Parameter(torch.tensor([-4.0, -4, 0, 0, 0, 0, 0, 0]))
        self.head = nn.Sequential(block(32, 32), maps)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        middle = self.rise(middle + interpolate(self.coarse(middle), scale_factor=2))
        maps: Tensor = self.head(fine + interpolate(middle, scale_factor=2))
        return maps


class Point(nn.Sequential):
    """Empty, piece, hidden; then the face's x, y and radius."""

    def __init__(self) -> None:
        super().__init__(
            block(3, 16, 2, 4), block(16, 32, 2), block(32, 32), block(32, 48, 2), block(48, 48),
            nn.Flatten(), dense(48 * 16, 96), nn.Linear(96, 6),
        )  # fmt: skip


class Glyph(nn.Module):
    """Seven kinds, redness, the embedding; and, to help training along, the character and its angle."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            block(3, 32, 2, 4), block(32, 48, 2), block(48, 64), block(64, 64), block(64, 96, 2), block(96, 128),
            block(128, 192, kernel=1), nn.AvgPool2d(5), nn.Flatten(),
        )  # fmt: skip
        self.embed = nn.Sequential(nn.Linear(192, EMBEDDING, bias=False), nn.BatchNorm1d(EMBEDDING))
        self.kind = nn.Linear(EMBEDDING, len(KINDS))
        self.red = nn.Linear(192, 1)
        self.character = nn.Linear(EMBEDDING, len(CHARACTERS))
        self.angle = nn.Linear(192, 2)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.trunk(crops)
        embedding = self.embed(features)
        parts = [self.kind(embedding), self.red(features), embedding]
        return torch.cat(parts + ([self.character(embedding), self.angle(features)] if self.training else []), 1)
