"""A user of "opencudart root", in an environment that names no Toolkit."""

import os
import re
import shutil
from pathlib import Path

from user import SOURCE, User, manual


class RootUser(User):
    def setUp(self):
        super().setUp()
        for name in [name for name in self.environment if re.match("CUDA|.*LIBRARY_PATH", name)]:
            del self.environment[name]
        shutil.copytree(SOURCE / "tests/install/projects", self.home, dirs_exist_ok=True)

    def use_prefix(self, prefix):
        self.prefix = prefix
        self.prepend_path(prefix / "bin")

    def prepend_path(self, directory):
        self.environment["PATH"] = f"{directory}{os.pathsep}{self.environment['PATH']}"

    def select_root(self, major):
        """Runs the manual's commands, and keeps the variables that they export."""
        commands = manual("export CUDA_HOME", 13).replace("root)", f"root {major})")
        variables = self.shell(f"{commands}\nenv -0").rstrip("\0").split("\0")
        self.environment = dict(variable.split("=", 1) for variable in variables)
        self.major = major
        self.root = Path(self.environment["CUDA_HOME"])

    def assert_loads_root(self, program):
        """With an empty environment, the program's only runtime is the root's."""
        (path,) = re.findall(r"(\S*libcudart\S*) \(", self.shell(f"env -i /usr/bin/ldd {program}"))
        self.assertEqual(Path(path).resolve(), self.root / f"lib64/libcudart.so.{self.major}")

    def run_on_emulator(self, program):
        """Only our runtime reads the variable."""
        return self.shell(f"env -i OPENCUDART_EMULATE=3 {program}")

    def assert_output(self, output):
        major = self.major
        self.assertRegex(output, f"(?i)emulat.*: runtime {major}, header {major}, cuda.h {major}")

    def assert_shared_app(self, program="./app"):
        self.assert_loads_root(program)
        self.assert_output(self.run_on_emulator(program))

    def assert_static_app(self, program):
        self.assertNotIn("libcudart", self.shell(f"ldd {program}"))
        driver = self.prefix / "lib/opencudart/emulator/libcuda.so.1"
        self.assert_output(self.shell(f"env -i OPENCUDART_DRIVER='{driver}' {program}"))
