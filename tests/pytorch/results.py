"""How a workload says what it computed, and which runtime served it."""

import hashlib
from pathlib import Path

import torch


def show(name: str, *tensors: torch.Tensor) -> None:
    data = b"".join(t.detach().cpu().contiguous().numpy().tobytes() for t in tensors)
    print(name, hashlib.sha256(data).hexdigest()[:16])


def runtimes() -> str:
    mapped = [
        line for line in Path("/proc/self/maps").read_text().splitlines() if "libcudart" in line
    ]
    return " ".join(sorted({"ours" if "/lib/opencudart/" in line else "NVIDIA" for line in mapped}))
