"""Runs the PyTorch workloads that the arguments name, as MODULE.FUNCTION. Each prints results that
must not depend on the runtime. Their times go to standard error."""

import importlib
import sys
import time

import torch
from results import runtimes


def run(name: str) -> None:
    module, function = name.split(".")
    workload = getattr(importlib.import_module(module), function)
    torch.manual_seed(1)
    start = time.perf_counter()
    workload()
    print(f"{name} took {time.perf_counter() - start:.2f} s", file=sys.stderr)


def main() -> None:
    torch.use_deterministic_algorithms(True, warn_only=True)
    for name in sys.argv[1:]:
        run(name)
    print("served by", runtimes())


if __name__ == "__main__":
    main()
