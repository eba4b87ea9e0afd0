#!/usr/bin/env python3
"""Runs unchanged PyTorch programs on the GPU, under NVIDIA's library and ours, and compares.
It runs from the test bundle. Arguments choose the cases whose names start with them."""

import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, NamedTuple

HERE = Path(__file__).resolve().parent
LAUNCHER = [str(HERE.parent / "bin" / "opencudart"), "run", "--"]
TIME_LIMIT = 600
ENVIRONMENT = {
    "CUBLAS_WORKSPACE_CONFIG": ":4096:8",
    "HF_HUB_OFFLINE": "1",
    "NCCL_IB_DISABLE": "1",
    "NCCL_SOCKET_IFNAME": "lo",
    "OMP_NUM_THREADS": "1",
    "TORCHINDUCTOR_COMPILE_THREADS": "1",
}
CACHES = ["TORCH_EXTENSIONS_DIR", "TORCHINDUCTOR_CACHE_DIR"]
ports = itertools.count(29500)


def torchrun() -> list[str]:
    return [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--no-python",
            "--master-addr=127.0.0.1", f"--master-port={next(ports)}"]


def mpirun() -> list[str]:
    return ["mpirun", "-n", "2", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
            "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]


class Case(NamedTuple):
    name: str
    workloads: str
    allocator: str = ""
    starter: Callable[[], list[str]] = list
    needs_whole_gpu: bool = False


ALLOCATING = (
    "memory.round_trips memory.allocation_in_a_graph concurrency.streams concurrency.threads"
)
CASES = [
    Case("extension", "tooling.extension"),
    Case("compile", "models.compiled models.compiled_to_graphs"),
    Case("transformers", "models.generation"),
    Case("torchrun", "jobs.nccl", starter=torchrun),
    Case("resnet", "models.resnet"),
    Case("processes", "concurrency.data_loader concurrency.shared_tensors"),
    Case("mpirun", "jobs.mpi", starter=mpirun),
    Case("allocator-native", f"memory.empty_cache {ALLOCATING}"),
    Case("allocator-async", ALLOCATING, allocator="backend:cudaMallocAsync"),
    Case("allocator-expandable", ALLOCATING, allocator="expandable_segments:True"),
    Case("profiler", "tooling.profiler"),
    Case("exhaustion", "memory.exhaustion", needs_whole_gpu=True),
]


class Run(NamedTuple):
    case: Case
    way: str
    starter: list[str]


def runs_of(case: Case) -> list[Run]:
    """NVIDIA's comes first. A job is tried with the launcher on either side of its starter."""
    runs = [Run(case, "NVIDIA", case.starter()), Run(case, "ours", LAUNCHER + case.starter())]
    if case.starter():
        runs.append(Run(case, "ours, launcher inside", case.starter() + LAUNCHER))
    return runs


def execute(run: Run) -> subprocess.CompletedProcess[str]:
    command = [
        *run.starter, sys.executable, str(HERE / "workloads.py"), *run.case.workloads.split()
    ]
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, **ENVIRONMENT, **dict.fromkeys(CACHES, cache)}
        env["PYTORCH_CUDA_ALLOC_CONF"] = run.case.allocator
        limited = ["timeout", str(TIME_LIMIT), *command]
        return subprocess.run(limited, env=env, capture_output=True, text=True, check=False)


def passes(case: Case, results: dict[str, subprocess.CompletedProcess[str]]) -> bool:
    values = results["NVIDIA"].stdout.partition("served by ")[0]
    passed = all(
        done.returncode == 0 and done.stdout == f"{values}served by {way.partition(',')[0]}\n"
        for way, done in results.items()
    )
    print("ok" if passed else "FAIL", case.name)
    for way, done in results.items():
        times = [line for line in done.stderr.splitlines() if " took " in line]
        details = f"status {done.returncode}\n{done.stdout}{done.stderr}"
        print(f"  {way}:", ", ".join(times) if passed else details)
    sys.stdout.flush()
    return passed


def count_passes(cases: list[Case], at_once: int) -> int:
    with ThreadPoolExecutor(at_once) as pool:
        started = [{run.way: pool.submit(execute, run) for run in runs_of(case)} for case in cases]
        return sum(
            passes(case, {way: future.result() for way, future in futures.items()})
            for case, futures in zip(cases, started)
        )


def main() -> int:
    cases = [case for case in CASES if case.name.startswith(tuple(sys.argv[1:]) or "")]
    passed = count_passes([case for case in cases if not case.needs_whole_gpu], os.cpu_count() or 1)
    passed += count_passes([case for case in cases if case.needs_whole_gpu], 1)
    print(f"{passed} passed, {len(cases) - passed} failed")
    return 0 if cases and passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
