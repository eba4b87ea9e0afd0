"""PyTorch's allocators: sizes that come and go, memory given back, and running out of it."""

import ctypes

import torch
from results import show

MIB = 1 << 20


def allocate(size: int) -> torch.Tensor:
    return torch.zeros(size, dtype=torch.uint8, device="cuda")


def is_allocated(address: int) -> bool:
    """Asks the driver, because cudaMemGetInfo would empty our cache, and counts other processes."""
    driver, base = ctypes.CDLL("libcuda.so.1"), ctypes.c_uint64()
    return driver.cuMemGetAddressRange_v2(ctypes.byref(base), None, ctypes.c_uint64(address)) == 0


def round_trips() -> None:
    for size in [1000, 3 * MIB + 1, 30 * MIB, 70 * MIB + 5] * 3:
        values = torch.empty(size, dtype=torch.uint8).random_()
        assert torch.equal((values.cuda() + 1).cpu(), values + 1)
        show(f"{size} bytes", values.pin_memory().cuda(non_blocking=True).sum())
        torch.cuda.empty_cache()


def allocation_in_a_graph() -> None:
    values = torch.zeros(MIB, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = (values + 1) * (values + 2)
    for _ in range(3):
        values.copy_(torch.randn(MIB))
        graph.replay()
        show("replayed", result)


def empty_cache() -> None:
    tensors = [allocate(size) for size in [MIB, 12 * MIB, 12 * MIB, 40 * MIB, 500 * MIB]]
    addresses = [tensor.data_ptr() for tensor in tensors]
    del tensors
    assert all(map(is_allocated, addresses))
    torch.cuda.empty_cache()
    assert not any(map(is_allocated, addresses)), torch.cuda.memory_summary()
    print("all given back")


def fill_device() -> int:
    """Gives the bytes that could be had."""
    held = []
    for size in [8192 * MIB, 512 * MIB, 32 * MIB]:
        try:
            while True:
                held.append(allocate(size))
        except torch.OutOfMemoryError:
            pass
    return sum(map(len, held))


def exhaustion() -> None:
    for _ in range(2):
        round_trips()
        print("GiB before running out:", fill_device() >> 30)
        torch.cuda.empty_cache()
    show("recovered", torch.randn(MIB).cuda() * 2)
