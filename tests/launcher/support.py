"""What the launcher's tests share: building small programs, and running the installed launcher."""

import atexit
import functools
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Dict, Optional, Union

Word = Union[str, Path]
Result = subprocess.CompletedProcess

STAGE = Path(os.environ["STAGE"]).resolve()
LAUNCHER = STAGE / "bin/opencudart"
EMULATOR = STAGE / "lib/opencudart/emulator/libcuda.so.1"
PROBE = Path(__file__).with_name("probe.c")
SCRATCH = Path(tempfile.mkdtemp(prefix="launcher-")).resolve()
atexit.register(shutil.rmtree, SCRATCH)


def ours(major: int, prefix: Path = STAGE) -> Path:
    return prefix / f"lib/opencudart/{major}/libcudart.so.{major}"


def nvidia(major: int) -> Path:
    directory = os.environ.get("CUDA_LIB" if major == 13 else "CUDA12_LIB")
    path = Path(f"{directory}/libcudart.so.{major}")
    if not directory or not path.exists():
        raise unittest.SkipTest(f"needs NVIDIA's runtime for CUDA {major}")
    return path


def execute(*words: Word, env: Optional[Dict[str, str]] = None, **more: Any) -> Result:
    clean = {name: value for name, value in os.environ.items()
             if not name.startswith(("OPENCUDART_", "CUDA_VISIBLE", "GLIBC_TUNABLES"))}
    return subprocess.run([str(word) for word in words], env={**clean, **(env or {})}, cwd=SCRATCH,
                          capture_output=True, errors="surrogateescape", timeout=120, **more)


def launcher(*words: Word, **more: Any) -> Result:
    return execute(LAUNCHER, *words, **more)


def write(name: str, content: Union[str, bytes]) -> Path:
    path = SCRATCH / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(0o755)
    return path


def copy_installation(name: str) -> Path:
    prefix = SCRATCH / name
    shutil.copytree(STAGE / "bin", prefix / "bin")
    shutil.copytree(STAGE / "lib", prefix / "lib", symlinks=True,
                    ignore=shutil.ignore_patterns("*.a"))
    return prefix


@functools.lru_cache(maxsize=None)
def build(name: str, *flags: Word, source: Optional[str] = None) -> Path:
    """Compiles SOURCE, or else the probe."""
    path = SCRATCH / name
    path.parent.mkdir(parents=True, exist_ok=True)
    file = write(name + ".c", source) if source else PROBE
    result = execute(*shlex.split(os.environ["CC"]), "-D_GNU_SOURCE", "-fPIC", "-pthread", "-o",
                     path, file, *flags)
    if result.returncode and {"-static", "-fsanitize=thread", "-fsanitize=address"} & set(flags):
        raise unittest.SkipTest("the compiler cannot build this: " + result.stderr)
    assert result.returncode == 0, result.stderr
    return path


def library(name: str, *flags: Word, source: Optional[str] = None) -> Path:
    return build(name, "-shared", f"-Wl,-soname,{Path(name).name}", *flags, source=source)


def link_flags(path: Path) -> "tuple[Word, ...]":
    return ("-DLINKED", "-Wl,--no-as-needed", path,
            f"-Wl,--disable-new-dtags,-rpath,{path.parent}")


def linked(major: int) -> Path:
    """The probe, linked to NVIDIA's library with an RPATH."""
    return build(f"linked{major}", *link_flags(nvidia(major)))


def unstripped_flags(major: int) -> "tuple[Word, ...]":
    archive = nvidia(major).with_name("libcudart_static.a")
    if not archive.exists():
        raise unittest.SkipTest(f"needs NVIDIA's static runtime for CUDA {major}")
    return ("-DLINKED", archive, "-lstdc++", "-Wl,--gc-sections")


def static_flags(major: int) -> "tuple[Word, ...]":
    return (*unstripped_flags(major), "-s")


def emulate(*words: Word, **more: Any) -> Result:
    return launcher("run", "--emulate", "--", *words, **more)


def build_mock_runtime(name: str, version: str, function: str = "cudaGetDeviceCount") -> Path:
    """A library with any name and symbol version: a wheel's copy, or a release that we lack."""
    script = write(name + ".map", f"{version} {{ global: *; }};")
    return library(name, f"-Wl,--version-script,{script}",
                   source=f"int {function}(int *count) {{ *count = -1; return 0; }}")


class Case(unittest.TestCase):
    def assert_prints(self, result: Result, *lines: Word) -> None:
        """It succeeded, printed LINES and nothing else, and gave no warning."""
        self.assertEqual((result.returncode, result.stderr, result.stdout.splitlines()),
                         (0, "", [str(line) for line in lines]))

    def assert_warned_once(self, result: Result, *words: Word, status: int = 0) -> None:
        self.assertEqual((result.returncode, result.stderr.count("NOT substituted")), (status, 1),
                         result.stderr)
        for word in words:
            self.assertIn(str(word), result.stderr)

    def assert_rejected(self, result: Result, reason: str, status: int = 2) -> None:
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertIn(reason, result.stderr)
