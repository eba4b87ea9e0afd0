"""What developers add to PyTorch: an extension of their own, and the profiler."""

from pathlib import Path

import torch
from results import show


def extension() -> None:
    from torch.utils import cpp_extension

    cpp_extension.load(
        "scaling", [str(Path(__file__).with_name("scaling.cu"))], is_python_module=False
    )
    values = torch.randn(1 << 20)
    with torch.cuda.stream(torch.cuda.Stream()):
        scaled = values.cuda()
        torch.ops.scaling.triple(scaled)
        assert torch.equal(scaled.cpu(), values * 3)
        show("extension", scaled)


def profiler() -> None:
    matrix = torch.randn(256, 256).cuda()
    with torch.profiler.profile() as profile:
        (matrix @ matrix).relu().softmax(0).sum().item()
    attributed = [
        (event.name, kernel.name) for event in profile.events() for kernel in event.kernels
    ]
    operators = [(name, kernel) for name, kernel in attributed if name.startswith("aten::")]
    assert operators
    for name, kernel in operators:
        print(name, kernel[:60])
