"""Runs Python's CUDA packages on a GPU without and with the launcher. It compares the values, and
prints the best time of each transfer. usage: STAGE=PREFIX clients.py [CLIENT...]"""

import importlib.util
import json
import os
import subprocess
import sys
import time
import zlib
from typing import Any, Callable

ELEMENT_COUNT = 92_500_000
REPEAT_COUNT = 4
Function = Callable[[Any], Any]


def open_cupy() -> "tuple[Function, Function, Function]":
    import cupy

    def upload(host: Any) -> Any:
        array = cupy.asarray(host)
        cupy.cuda.Device().synchronize()
        return array

    return upload, lambda array: cupy.sort(array[:100_000] * 2).get(), cupy.asnumpy


def open_numba() -> "tuple[Function, Function, Function]":
    from numba import cuda

    def upload(host: Any) -> Any:
        array = cuda.to_device(host)
        cuda.synchronize()
        return array

    return upload, lambda array: array[5:100_000].copy_to_host(), lambda array: array.copy_to_host()


def open_jax() -> "tuple[Function, Function, Function]":
    import jax
    import numpy

    # JAX caches an array's host copy, so each download is of a new array.
    return (lambda host: jax.device_put(host).block_until_ready(),
            lambda array: numpy.asarray(jax.numpy.sort(array[:100_000] * 2)),
            lambda array: numpy.asarray(array + 0))


def open_torch() -> "tuple[Function, Function, Function]":
    import torch

    def upload(host: Any) -> Any:
        tensor = torch.from_numpy(host).cuda()
        torch.cuda.synchronize()
        return tensor

    def compute(tensor: Any) -> Any:
        matrix = tensor[:65536].view(256, 256)
        return (matrix @ matrix).cpu().numpy()

    return upload, compute, lambda tensor: tensor.cpu().numpy()


def open_cuda() -> "tuple[Function, Function, Function]":
    import numpy
    from cuda.bindings import runtime

    kinds = runtime.cudaMemcpyKind
    _, address = runtime.cudaMalloc(ELEMENT_COUNT * 4)

    def upload(host: Any) -> Any:
        runtime.cudaMemcpy(address, host.ctypes.data, host.nbytes, kinds.cudaMemcpyHostToDevice)
        runtime.cudaDeviceSynchronize()
        return address

    def download(source: Any, count: int = ELEMENT_COUNT) -> Any:
        host = numpy.empty(count, numpy.float32)
        runtime.cudaMemcpy(host.ctypes.data, source, host.nbytes, kinds.cudaMemcpyDeviceToHost)
        return host

    return upload, lambda source: download(source, 1000), download


CLIENTS = {"cupy": open_cupy, "numba": open_numba, "jax": open_jax, "torch": open_torch,
           "cuda": open_cuda}


def measure(function: Function, argument: Any) -> "tuple[Any, float]":
    times = []
    for _ in range(REPEAT_COUNT):
        result = None
        start = time.perf_counter()
        result = function(argument)
        times.append(time.perf_counter() - start)
    return result, min(times) * 1000


def run_client(name: str) -> None:
    import numpy

    upload, compute, download = CLIENTS[name]()
    host = numpy.arange(ELEMENT_COUNT, dtype=numpy.float32)
    array, upload_ms = measure(upload, host)
    returned, download_ms = measure(download, array)
    assert numpy.array_equal(returned, host)
    print(json.dumps({"checksum": zlib.crc32(compute(array).tobytes()), "upload": upload_ms,
                      "download": download_ms}))


def compare_client(name: str) -> bool:
    command = [sys.executable, __file__, "--client", name]
    plain, launched = (json.loads(subprocess.check_output([*prefix, *command], timeout=300))
                       for prefix in ([], [f"{os.environ['STAGE']}/bin/opencudart", "run", "--"]))
    is_equal = plain["checksum"] == launched["checksum"]
    print("ok" if is_equal else "FAIL", name, *(
        f"{key} {plain[key]:.1f} -> {launched[key]:.1f} ms ({plain[key] / launched[key]:.1f}x)"
        for key in ("upload", "download")), flush=True)
    return is_equal


def main() -> int:
    if sys.argv[1:2] == ["--client"]:
        run_client(sys.argv[2])
        return 0
    names = sys.argv[1:] or [name for name in CLIENTS if importlib.util.find_spec(name)]
    results = [compare_client(name) for name in names]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
