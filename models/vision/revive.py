"""Turns a shipped ONNX file back into a network that can be trained further."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

# Export folds each batch norm into its convolution. Unfolded weights get this size, which training settles at.
SIZE = 0.15


@torch.no_grad()
def revive(net: nn.Module, path: Path, batch: Tensor) -> None:
    """`batch` is a typical input, from which the batch norms get their statistics."""
    graph = onnx.load(path).graph
    stored = {item.name: torch.tensor(to_array(item)) for item in graph.initializer}
    net.load_state_dict({name: stored[name] for name in net.state_dict() if name in stored}, strict=False)
    products = [stored[node.input[1]].T for node in graph.node if node.op_type == "MatMul"]
    plain = [layer for layer in net.modules() if isinstance(layer, nn.Linear) and layer.bias is None]
    for layer, weight in zip(plain, products, strict=True):
        layer.weight.copy_(weight)
    convolutions = iter([[stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"])
    folded: list[Tensor] = []

    def load(layer: nn.Module, _: tuple[Tensor]) -> None:
        weight, bias = next(convolutions)
        scale = SIZE / weight.flatten(1).square().mean(1).sqrt().clamp(min=1e-6)
        if isinstance(layer, nn.Conv2d) and layer.bias is None:
            layer.weight.copy_(weight * scale.view(-1, 1, 1, 1))
            folded[:] = [scale, bias]

    def unfold(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        (scale, bias), mean, variance = folded, inputs[0].mean((0, 2, 3)), inputs[0].var((0, 2, 3))
        state = {"weight": (variance + 1e-5).sqrt() / scale, "bias": mean / scale + bias}
        layer.load_state_dict(layer.state_dict() | state | {"running_mean": mean, "running_var": variance})

    hooks = {nn.Conv2d: load, nn.BatchNorm2d: unfold}
    handles = [layer.register_forward_pre_hook(hooks[type(layer)]) for layer in net.modules() if type(layer) in hooks]
    net.eval()(batch)
    net.train()
    for handle in handles:
        handle.remove()
