"""Trains one network on the shards and exports it. Run it again to resume."""

import argparse
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .revive import revive
from .tasks import TASKS, Marks, Task

REPORT = 500  # steps between checkpoints
VALIDATE = 5000  # steps between validations, each of which exports the network
VALIDATION_BATCHES = 80
BFLOAT16 = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())

Pool = tuple[Tensor, Tensor]  # pictures and their labels


def load(paths: list[Path], name: str) -> Pool:
    shards = [shard for shard in map(np.load, paths) if name in shard]
    labels = np.concatenate([shard[f"{name}_labels"] for shard in shards])
    pictures = np.empty((len(labels), *shards[0][name].shape[1:]), np.uint8)
    filled = 0
    for shard in shards:
        part = shard[name]
        pictures[filled : filled + len(part)] = part
        filled += len(part)
    return torch.from_numpy(pictures), torch.from_numpy(labels)


def export(net: nn.Module, task: Task, path: Path) -> None:
    partial = path.with_suffix(".partial")
    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, 3, task.side, task.side),)
        torch.onnx.export(net.eval(), example, partial, opset_version=13, dynamo=False, external_data=False)
    partial.rename(path)
    net.train()


@torch.no_grad()
def validate(net: nn.Module, task: Task, pool: Pool) -> str:
    """The marks on samples that are never trained on, varied in the same way each time."""
    totals: dict[str, float] = defaultdict(float)
    starts = range(0, min(len(pool[0]), VALIDATION_BATCHES * task.batch) - task.batch + 1, task.batch)
    net.eval()
    with torch.random.fork_rng():
        torch.manual_seed(0)
        order = torch.randperm(len(pool[0]))
        for start in starts:
            rows = order[start : start + task.batch]
            for key, value in _mark(net, task, pool[0][rows], pool[1][rows]).items():
                totals[key] += value.item() / len(starts)
    net.train()
    return _shown(totals)


def _shown(marks: dict[str, float]) -> str:
    return " ".join(f"{key}={value:.4f}" for key, value in marks.items())


def _mark(net: Callable[[Tensor], Tensor], task: Task, pictures: Tensor, labels: Tensor) -> Marks:
    pictures, labels = task.vary(pictures, labels)
    with torch.autocast("cpu", torch.bfloat16, enabled=BFLOAT16):
        read = net(pictures.contiguous(memory_format=torch.channels_last))
    return task.mark(read.float(), labels)


def _batch(task: Task, rendered: Pool, real: Pool) -> Pool:
    drawn = torch.randint(len(rendered[0]), (task.batch - task.real,))
    photographed = torch.randint(len(real[0]), (task.real,))
    pictures = torch.cat([rendered[0][drawn], real[0][photographed]])
    return pictures, torch.cat([rendered[1][drawn], real[1][photographed]])


def train(name: str, work: Path, out: Path, steps: int, rate: float, start: Path | None) -> None:
    task = TASKS[name]
    checkpoint = work / f"{name}-{steps}.pt"
    net = task.net()
    torch.nn.utils.convert_conv2d_weight_memory_format(net, torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), rate, (0.9, 0.99), weight_decay=0.05, fused=True)
    rendered = load(sorted(work.glob("rendered-*.npz")), name)
    real = load([work / "real.npz"], name)
    held_out = {kind: load([work / f"validation-{kind}.npz"], name) for kind in ("rendered", "real")}

    def report_validation(step: int) -> None:
        for kind, pool in held_out.items():
            print(f"{name} {step}/{steps} validation on {kind}: {validate(net, task, pool)}", flush=True)

    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    elif start:
        rows = torch.randint(len(rendered[0]), (4 * task.batch,))
        revive(net, start, task.vary(rendered[0][rows], rendered[1][rows])[0])
        report_validation(0)
    torch.manual_seed(steps + done)
    compiled = torch.compile(net)  # fusing the batch norms saves a quarter of each step
    totals: dict[str, float] = defaultdict(float)
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / 200, 1, (steps - step + 1) / (0.6 * steps))
        marks = _mark(compiled, task, *_batch(task, rendered, real))
        optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(marks.values())).sum())
        optimiser.step()
        for key, value in marks.items():
            totals[key] += value.item() / REPORT
        if step % REPORT == 0 or step == steps:
            print(f"{name} {step}/{steps} cpu={time.process_time():.0f}s {_shown(totals)}", flush=True)
            totals.clear()
            partial = checkpoint.with_suffix(".partial")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.rename(checkpoint)
        if step % VALIDATE == 0 or step == steps:
            report_validation(step)
            export(net, task, out / f"{name}.onnx")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("net", choices=TASKS)
    parser.add_argument("work", type=Path, help="folder with the shards; checkpoints go there too")
    parser.add_argument("--out", type=Path, help="folder for the ONNX file [default: the work folder]")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--start", type=Path, help="ONNX file to go on from")
    args = parser.parse_args()
    train(args.net, args.work, args.out or args.work, args.steps or TASKS[args.net].steps, args.rate, args.start)
