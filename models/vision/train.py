"""Trains one network on the shards and exports it. Run it again to resume."""

import argparse
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from .revive import revive
from .tasks import TASKS, Task

REPORT = 500


def _load(paths: list[Path], name: str) -> tuple[Tensor, Tensor]:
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


def train(name: str, work: Path, out: Path, steps: int, rate: float, start: Path | None) -> None:
    task, checkpoint = TASKS[name], work / f"{name}-{steps}.pt"
    net = task.net()
    torch.nn.utils.convert_conv2d_weight_memory_format(net, torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), rate, (0.9, 0.99), weight_decay=0.05, fused=True)
    pools = [_load(sorted(work.glob("rendered-*.npz")), name), _load([work / "real.npz"], name)]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    elif start:
        rows = torch.randint(len(pools[0][0]), (4 * task.batch,))
        revive(net, start, task.vary(pools[0][0][rows], pools[0][1][rows])[0])
    torch.manual_seed(steps + done)
    halved = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    totals: dict[str, float] = defaultdict(float)
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / 200, 1, (steps - step + 1) / (0.6 * steps))
        counts = (task.batch - task.real, task.real)
        picks = [(pool, torch.randint(len(pool[0]), (count,))) for pool, count in zip(pools, counts, strict=True)]
        pictures, labels = task.vary(*(torch.cat([pool[part][rows] for pool, rows in picks]) for part in (0, 1)))
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            read = net(pictures.contiguous(memory_format=torch.channels_last))
        marks = task.mark(read.float(), labels)
        optimiser.zero_grad()
        torch.autograd.backward(torch.stack(list(marks.values())).sum())
        optimiser.step()
        for key, value in marks.items():
            totals[key] += value.item() / REPORT
        if step % REPORT == 0 or step == steps:
            shown = " ".join(f"{key}={value:.4f}" for key, value in totals.items())
            print(f"{name} {step}/{steps} cpu={time.process_time():.0f}s {shown}", flush=True)
            totals.clear()
            partial = checkpoint.with_suffix(".partial")
            torch.save({"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.rename(checkpoint)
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
