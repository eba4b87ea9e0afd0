"""Programs from each compiler and packaging option run on the emulator, or fail with the cause."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SOURCE"]) / "tests/kernels"
STAGE = Path(os.environ["STAGE"])
TOOLKITS = {12: "CUDA12", 13: "CUDA"}


class CompilerTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.program = Path(directory.name) / "answer"

    def compile(self, major, *options):
        nvcc = Path(os.environ[f"{TOOLKITS[major]}_NVCC"])
        # conda-forge's nvcc does not find its own back end.
        environment = {**os.environ, "PATH": f"{nvcc.parent}/../nvvm/bin:{os.environ['PATH']}"}
        library_directory = os.environ[f"{TOOLKITS[major]}_LIB"]
        command = [nvcc, "-cudart", "shared", f"-L{library_directory}", *options]
        command += [SOURCE / "answer.cu", "-o", self.program]
        subprocess.run(command, env=environment, check=True)

    def run_program(self, *options, arguments=()):
        command = [STAGE / "bin/opencudart", "run", "--emulate", *options, "--", self.program]
        return subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=60)

    def assert_answers(self, *options):
        result = self.run_program(*options)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "result 42\n", ""))

    def test_zstd_and_the_report_of_a_fault_with_line_information(self):
        self.compile(13, "-lineinfo")
        self.assert_answers()
        line = (SOURCE / "answer.cu").read_text().partition("output[")[0].count("\n") + 1
        self.assertRegex(
            self.run_program(arguments=["overflow"]).stderr,
            r"^opencudart: kernel \S*store_answer.*: block \(1,0,0\), thread \(3,0,0\): .*"
            rf"answer\.cu:{line}\b.*; 0 bytes after the device allocation \(28 bytes at 0x\w+\)\n$",
        )

    def test_lz4_and_capability_selection(self):
        self.compile(12, "-arch=compute_86", "--use_fast_math")
        self.assert_answers("--emulate-capability", "8.6")
        result = self.run_program("--emulate-capability", "8.0")
        self.assertEqual(result.returncode, 24)
        self.assertIn("change --emulate-capability", result.stderr)

    def test_separate_compilation_with_debug_information(self):
        self.compile(13, "-rdc=true", "-G", "-no-compress", SOURCE / "answer_factor.cu")
        self.assert_answers()

    def test_clang(self):
        # clang 14 calls fatbinary with an option that CUDA 13 removed.
        tool_directory = Path(os.environ["CUDA12_NVCC"]).parent
        command = ["clang++", f"-B{tool_directory}", "-nocudainc", "-nocudalib", "-w"]
        command += ["--cuda-gpu-arch=sm_80", "-Xclang", "-target-sdk-version=11.5"]
        command += [f"-I{SOURCE}/../../include", "-DOPENCUDART_MAJOR=12"]
        command += ["-include", SOURCE / "clang_prelude.h", SOURCE / "answer.cu"]
        command += [f"-L{STAGE}/lib/opencudart/12", "-lcudart", "-o", self.program]
        subprocess.run(command, check=True)
        self.assert_answers()

    def test_sass_only(self):
        self.compile(13, "-gencode", "arch=compute_90,code=sm_90")
        result = self.run_program()
        self.assertEqual((result.returncode, result.stdout), (24, "result 0\n"))
        self.assertRegex(result.stderr, r"store_answer.*it has sm_90.*code=compute_90")
        self.assertEqual(self.run_program("--emulate-strict=0").returncode, 0)


if __name__ == "__main__":
    if not (os.environ["CUDA_NVCC"] and os.environ["CUDA12_NVCC"] and shutil.which("clang++")):
        sys.exit(77)
    unittest.main()
