"""A new user: a copy of the installed tree in an odd place, an empty folder and the manual."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SOURCE"])
sys.path.append(str(SOURCE / "tests/abi"))

from toolkits import CUDA_12_9, CUDA_13_0, STAGE, main  # noqa: E402

__all__ = ["SOURCE", "STAGE", "TOOLKITS", "User", "main", "manual"]
TOOLKITS = {12: CUDA_12_9, 13: CUDA_13_0}


def manual(phrase: str, major: int) -> str:
    """The one example in docs/using.md that has the phrase, changed as it says for that major."""
    blocks = re.findall(r"```\w+\n(.*?)```", (SOURCE / "docs/using.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if phrase in block)
    if major == 13:
        return block
    return block.replace(" opencudart)", " opencudart-12)").replace("::cudart", "::cudart12")


class User(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.home)
        # Make's variables would tie a nested make to the one that runs the tests.
        self.environment = {k: v for k, v in os.environ.items() if not re.match("MAKE|MFLAGS", k)}

    def install(self, name: str = "opt/open.cuda-rt_0+1") -> None:
        self.prefix = self.home / name
        shutil.copytree(STAGE, self.prefix, symlinks=True)
        self.environment["PKG_CONFIG_PATH"] = f"{self.prefix}/lib/pkgconfig"
        self.environment["CMAKE_PREFIX_PATH"] = str(self.prefix)

    def require(self, program: str) -> None:
        if not shutil.which(program):
            self.skipTest(f"there is no {program}")

    def shell(self, script: str, status: int = 0) -> str:
        """Runs the lines, with cc and c++ standing for the compilers of this build."""
        preamble = 'cc() { command $CC $CFLAGS "$@"; }; c++() { command $CXX "$@"; }\n'
        result = subprocess.run(
            ["bash", "-ec", preamble + script],
            cwd=self.home,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode, status, f"{script}\n{result.stdout}")
        return result.stdout

    def build_with_cmake(self, project: str, options: str = "") -> None:
        self.require("cmake")
        (self.home / "CMakeLists.txt").write_text(project)
        self.shell(f"rm -rf build; cmake -B build {options} .; cmake --build build; cp build/app .")

    def run_app(self) -> str:
        """NVIDIA's library would ignore the variable, and so never find the emulator."""
        driver = f"{self.prefix}/lib/opencudart/emulator/libcuda.so.1"
        output = self.shell(f"env -i OPENCUDART_DRIVER='{driver}' ./app")
        self.assertRegex(output, "(?i)emulat")
        return output

    def assert_shared(self, major: int) -> None:
        """The app loads our library, even when LD_LIBRARY_PATH has another."""
        name = f"libcudart.so.{major}"
        shutil.copy(f"{STAGE}/lib/opencudart/{major}/{name}", self.home)
        (found,) = re.findall(f"{name} => (.*) \\(", self.shell('LD_LIBRARY_PATH="$PWD" ldd ./app'))
        self.assertEqual(Path(found).resolve().parent, self.prefix / f"lib/opencudart/{major}")

    def assert_static(self) -> None:
        self.assertNotIn("libcudart", self.shell("ldd ./app"))
