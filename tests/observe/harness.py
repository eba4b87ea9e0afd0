"""Builds the test program and runs it on the emulator."""

from __future__ import annotations

import json
import os
import resource
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from expect import LinesCase

STAGE = Path(os.environ["STAGE"])
SUPPORT = Path(__file__).resolve().parent.parent / "support"
LIBRARIES = STAGE / "lib/opencudart"
SOURCES = [Path(__file__).with_name("test_program.c"), *Path(__file__).parent.glob("*_cases.c")]


def compile_subject(major: int, program: Path) -> None:
    folders = [LIBRARIES / str(major), LIBRARIES / "emulator"]
    subprocess.run(
        [*shlex.split(f"{os.environ['CC']} {os.environ['CFLAGS']}"), "-std=c11", "-D_GNU_SOURCE"]
        + ["-pthread", f"-DOPENCUDART_MAJOR={major}", f"-I{STAGE}/include/opencudart"]
        + ["-idirafter", os.environ["CUDA_INCLUDE"], *map(str, SOURCES)]
        + [f"-I{SUPPORT}", str(SUPPORT / "assertions.c")]
        + ["-o", str(program), "-Wl,--disable-new-dtags"]
        + [flag for folder in folders for flag in (f"-L{folder}", f"-Wl,-rpath,{folder}")]
        + ["-lcudart", "-l:libcuda.so.1", "-ldl"],
        check=True,
    )


class ObserverCase(LinesCase):
    major = 13
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(dir=".")
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name).resolve() / "subject"
        compile_subject(cls.major, cls.program)

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=self.program.parent))

    def subject(
        self, *arguments: str, status: int = 0, file_limit: int = 0, **options: str
    ) -> subprocess.CompletedProcess[str]:
        def limit() -> None:
            if file_limit:
                resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

        environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENCUDART_")}
        for name, value in {"emulate": "2", **options}.items():
            environment[f"OPENCUDART_{name.upper()}"] = value
        result = subprocess.run(
            [self.program, *arguments], env=environment, cwd=self.folder, preexec_fn=limit,
            capture_output=True, text=True, timeout=120, check=False,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def other_major(self) -> str:
        major = 12 if self.major == 13 else 13
        return str(LIBRARIES / f"{major}/libcudart.so.{major}")

    def events(self, name: str | Path = "t.json") -> list[dict[str, Any]]:
        return [e for e in json.loads((self.folder / name).read_text()) if e["ph"] == "X"]

    def calls_by_file(self) -> list[list[str]]:
        """Those in t.json come first."""
        paths = sorted(self.folder.iterdir(), key=lambda path: len(path.name))
        return [[event["name"] for event in self.events(path)] for path in paths]
