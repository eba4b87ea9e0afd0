"""The observers on correct PyTorch and CuPy scripts. It needs a GPU, and runs from the bundle."""

import importlib.util
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from expect import LinesCase

LAUNCHER = Path(__file__).resolve().parent.parent / "bin/opencudart"

PYTORCH_SCRIPT = """
import torch
if __name__ == "__main__":
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.Linear(222, 4)).cuda()
    images = torch.randn(64, 3, 224, 224)
    for _ in range(20):
        model(images.to("cuda")).sum().backward()
    loader = torch.utils.data.DataLoader(images, 32, num_workers=1, pin_memory=True,
                                         multiprocessing_context="spawn")
    with torch.cuda.stream(torch.cuda.Stream()):
        print([batch.to("cuda", non_blocking=True).sum().item() for batch in loader])
"""
CUPY_SCRIPT = """
import cupy, numpy
print(cupy.asarray(numpy.ones(10_000_000)).copy().get()[0])
"""


class PythonJobs(LinesCase):
    def observe_script(self, module, script):
        """Returns the report and the number of trace files."""
        if not importlib.util.find_spec(module):
            self.skipTest(f"{module} is not installed")
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "job.py").write_text(script)
            result = subprocess.run(
                [LAUNCHER, "run", "--leaks", "--stats", "--trace=t.json", sys.executable, "job.py"],
                cwd=directory, capture_output=True, text=True, timeout=300, check=False,
            )
            self.assertEqual(result.returncode, 0, result.stderr)
            return result.stderr, len(list(Path(directory).glob("*.json")))

    def test_pytorch(self):
        report, trace_count = self.observe_script("torch", PYTORCH_SCRIPT)
        self.assertEqual(trace_count, 1)
        self.assert_lines(report, "host to device, pageable, async, 16 to 256 MiB",
                          "suppressed by leak:/libc10_cuda.so$")

    def test_cupy(self):
        report, _ = self.observe_script("cupy", CUPY_SCRIPT)
        self.assertIn("suppressed by leak:/cupy/cuda/memory.", report)


if __name__ == "__main__":
    unittest.main()
