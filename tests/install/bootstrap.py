"""./bootstrap on a machine with no Toolkit and no conda, with local wheels in place of an index."""

import re
import sys
import zipfile
from pathlib import Path

from user import SOURCE, STAGE, User, main

HEADER = "#define CUDA_VERSION 13000\n"
WHEELS = {
    "nvidia_cuda_runtime": {"include/cuda.h": HEADER, "lib/libcudart.so.13": ""},
    "nvidia_cuda_crt": {"include/crt/host_defines.h": ""},
    "nvidia_cuda_cccl": {"include/nv/target": ""},
    "nvidia_cuda_nvcc": {"bin/nvcc": "#!/bin/sh\n"},
    "nvidia_nvvm": {"nvvm/bin/cicc": ""},
}
HIDDEN_PROGRAMS = {"apt-get", "conda", "mamba", "micromamba", "python3"}
MAKEFILE = """\
demo check: ; @echo found: @CUDA_INCLUDE@ @CUDA_LIB@ @CUDA_NVCC@.
Makefile: config.status ; ./config.status
"""


def hide_toolkits(text):
    """Makes the system's Toolkit directories paths that do not exist."""
    return re.sub(r"(?<=[ \[])/(usr/local/cuda|opt/cuda|usr(?=[ ;]))", r"/nonexistent/\1", text)


class Bootstrap(User):
    def setUp(self):
        super().setUp()
        self.create_project()
        self.create_path()
        self.environment = {
            "PATH": str(self.home / "bin"),
            "HOME": str(self.home),
            "PIP_CONFIG_FILE": "/dev/null",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(self.home),
        }

    def create_project(self):
        """The real bootstrap and Toolkit search, around a Makefile that prints what they found."""
        (self.home / "bootstrap").write_text(hide_toolkits((SOURCE / "bootstrap").read_text()))
        (self.home / "bootstrap").chmod(0o755)
        search = re.search(r"OCU_TOOLKIT.*?\]\)\n", (SOURCE / "configure.ac").read_text(), re.S)
        (self.home / "configure.ac").write_text(
            (SOURCE / "m4/ocu_toolkit.m4").read_text()
            + "AC_DEFUN([AM_CONDITIONAL])\nAC_INIT([project], [1])\n"
            + hide_toolkits(search[0])
            + "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
        )
        (self.home / "Makefile.in").write_text(MAKEFILE)

    def create_path(self):
        directory = self.home / "bin"
        directory.mkdir()
        for program in Path("/usr/bin").iterdir():
            if program.name not in HIDDEN_PROGRAMS:
                (directory / program.name).symlink_to(program)
        (directory / "python3").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
        (directory / "python3").chmod(0o755)

    def create_wheel(self, name, version, files):
        information = f"{name}-{version}.dist-info"
        members = {f"nvidia/cu13/{path}": content for path, content in files.items()}
        members[f"{information}/METADATA"] = (
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        members[f"{information}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n"
        members[f"{information}/RECORD"] = ""
        with zipfile.ZipFile(self.home / f"{name}-{version}-py3-none-any.whl", "w") as archive:
            for path, content in members.items():
                member = zipfile.ZipInfo(path)
                member.external_attr = 0o100755 << 16
                archive.writestr(member, content)

    def test_pip_installs_the_headers_and_later_the_compiler(self):
        for name, files in WHEELS.items():
            self.create_wheel(name, "13.0.96", files)
        self.create_wheel("nvidia_cuda_runtime", "13.1.0", {"include/cuda.h": "a later release"})
        toolkit = self.home / ".deps/cuda-13.0"
        # Our own root has a cuda.h, and must not be taken for a Toolkit.
        self.environment["CUDA_HOME"] = f"{STAGE}/lib/opencudart/cuda-13"

        output = self.shell("./bootstrap demo")
        self.assertIn(f"found: {toolkit}/include {toolkit}/lib64 .", output)
        self.assertEqual((toolkit / "include/cuda.h").read_text(), HEADER)
        self.assertNotIn("with pip", self.shell("./bootstrap"))

        output = self.shell("./bootstrap check")
        self.assertIn(f"found: {toolkit}/include {toolkit}/lib64 {toolkit}/bin/nvcc.", output)
        self.assertTrue((toolkit / "lib64/libcudart.so").is_file())
        self.assertIn("pip could not install CUDA 12.9", output)

    def test_failure_of_pip_is_reported(self):
        self.assertIn("pip could not install CUDA 13.0", self.shell("./bootstrap demo", 1))
        self.assertFalse((self.home / ".deps/cuda-13.0").exists())

    def test_help_changes_nothing(self):
        paths_before = set(self.home.rglob("*"))
        for arguments in "--help", "-h", "install --help":
            self.assertRegex(self.shell(f"./bootstrap {arguments}"), r"^Usage: \./bootstrap")
        self.assertEqual(set(self.home.rglob("*")), paths_before)


if __name__ == "__main__":
    main()
