"""Several streams, threads and processes at once."""

import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection

import torch
from results import runtimes, show
from torch.utils.data import DataLoader, TensorDataset


def streams() -> None:
    producer, consumer = torch.cuda.Stream(), torch.cuda.Stream(priority=-1)
    results = []
    for _ in range(8):
        with torch.cuda.stream(producer):
            matrix = torch.randn(2048, 2048).to("cuda", non_blocking=True)
            product = matrix @ matrix
        consumer.wait_event(producer.record_event())
        with torch.cuda.stream(consumer):
            product.record_stream(consumer)
            results.append(product.tanh().cpu())
    show("streams", *results)


def threads() -> None:
    inputs = [torch.randn(size << 18) for size in range(1, 17, 2)]
    start = threading.Barrier(len(inputs))

    def work(values: torch.Tensor) -> torch.Tensor:
        start.wait()
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(10):
                values = (values.cuda().sin() + 1).cpu()
        return values

    with ThreadPoolExecutor(len(inputs)) as pool:
        show("threads", *pool.map(work, inputs))


def data_loader() -> None:
    """Each epoch forks again, from a process that by then has workers and large pinned blocks."""
    images = torch.randn(256, 3, 128, 128).cuda().cpu()
    dataset = TensorDataset(images, torch.randn(256, 1 << 16).pin_memory())
    loader = DataLoader(
        dataset, 32, shuffle=True, num_workers=3, pin_memory=True, multiprocessing_context="fork"
    )
    for epoch in range(2):
        parts = [part for batch in loader for part in batch]
        assert all(part.is_pinned() for part in parts)
        show(f"epoch {epoch}", *(part.cuda(non_blocking=True) * 2 for part in parts))


def double_what_arrives(parent: Connection) -> None:
    for tensor in iter(parent.recv, None):
        tensor *= 2
        torch.cuda.synchronize()
        del tensor
        parent.send(runtimes())


def shared_tensors() -> None:
    context = torch.multiprocessing.get_context("spawn")
    child, parent = context.Pipe()
    process = context.Process(target=double_what_arrives, args=(parent,), daemon=True)
    process.start()
    parent.close()
    for _ in range(4):
        tensor = torch.randn(4 << 20).cuda()
        expected = tensor * 2
        child.send(tensor)
        assert child.recv() == runtimes()
        assert torch.equal(tensor, expected)
        show("doubled by another process", tensor)
        del tensor, expected
        torch.cuda.ipc_collect()
        torch.cuda.empty_cache()
    child.send(None)
    process.join()
    assert process.exitcode == 0
