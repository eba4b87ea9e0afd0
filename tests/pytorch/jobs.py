"""The ranks that torchrun and mpirun start. They share one GPU, and the first one reports."""

import os
import sys

import torch
from results import runtimes, show
from torch import distributed, nn


def report(rank: int, servers: list[str], *tensors: torch.Tensor) -> None:
    assert set(servers) == {runtimes()}
    if rank != 0:
        sys.exit()
    show(f"{len(servers)} ranks", *tensors)


def nccl() -> None:
    rank = int(os.environ["RANK"])
    # NCCL refuses two ranks on one GPU, unless it takes them for different hosts.
    os.environ["NCCL_HOSTID"] = f"rank{rank}"
    distributed.init_process_group("nccl", device_id=torch.device("cuda:0"))
    model = nn.parallel.DistributedDataParallel(nn.Linear(1024, 1024).cuda())
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for _ in range(3):
        model(torch.randn(64, 1024).cuda() + rank).square().mean().backward()
        optimizer.step()
    servers = [""] * distributed.get_world_size()
    distributed.all_gather_object(servers, runtimes())
    distributed.destroy_process_group()
    report(rank, servers, *model.parameters())


def mpi() -> None:
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    values = (torch.randn(4 << 20).cuda() + world.rank).cpu().pin_memory()
    world.Allreduce(MPI.IN_PLACE, values.numpy())
    report(world.rank, world.allgather(runtimes()), values.cuda().sin())
