"""Prints PyTorch's figures, as the runtime's benchmark does, under the library that it is told."""

import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

import torch


def measure(group: str, label: str, work: Callable[[], Any], samples: int = 5) -> Any:
    times = []
    for _ in range(samples):
        result = None  # Freeing the last result is no part of the work.
        torch.cuda.synchronize()
        start = time.perf_counter_ns()
        result = work()
        torch.cuda.synchronize()
        times.append(time.perf_counter_ns() - start)
    print(group, label, "time", "ns", statistics.median(times), sep="\t")
    return result


def transfers(name: str, size: int, samples: int) -> None:
    on_host = torch.arange(size // 4, dtype=torch.int32)
    on_device = measure("torch copies", f"`.cuda()` of {name}", on_host.cuda, samples)
    back = measure("torch copies", f"`.cpu()` of {name}", on_device.cpu, samples)
    assert torch.equal(on_host, back)


def pinning() -> None:
    on_host = torch.ones(128 << 20, dtype=torch.int32)
    kept = []  # Or PyTorch would hand out the same block again.
    measure("torch pinning", "`pin_memory()` of 512 MiB", lambda: kept.append(on_host.pin_memory()), 3)
    assert torch.equal(on_host, kept[-1])


def small_operations() -> None:
    x = torch.zeros(10, device="cuda")
    measure("other", "1,000 small operations", lambda: [x.add_(1) for _ in range(1000)], 15)
    measure("other", "1,000 times `.item()`", lambda: [x[0].item() for _ in range(1000)], 7)
    assert x[0].item() == 15000


def main() -> None:
    mapped = [line for line in Path("/proc/self/maps").read_text().splitlines() if "libcudart" in line]
    assert {"/opencudart/" in line for line in mapped} == {sys.argv[1] == "ours"}, mapped
    transfers("38 MB", 38_000_000, 9)
    transfers("512 MiB", 512 << 20, 3)
    pinning()
    small_operations()


if __name__ == "__main__":
    main()
