"""Builds a .cu file by the manual's nvcc and CMake lines, for each major, and runs it."""

import os
import shutil
from typing import Iterator

from user import SOURCE, TOOLKITS, User, main, manual


class Link(User):
    def majors(self) -> Iterator[int]:
        """Puts each major's nvcc first in PATH, and checks the app that is built with it."""
        self.install()
        shutil.copy(SOURCE / "tests/install/app.cu", self.home)
        for major, toolkit in TOOLKITS.items():
            folder = os.path.dirname(toolkit.path("NVCC"))
            # conda's nvcc expects the rest of the compiler in PATH.
            self.environment["PATH"] = f"{folder}:{folder}/../nvvm/bin:{os.environ['PATH']}"
            yield major
            self.assertRegex(self.run_app(), f"CUDA {major}: cudaSuccess: 7 14 21")

    def test_static(self) -> None:
        for major in self.majors():
            self.shell(manual('app -L"', major))
            self.assert_static()

    def test_static_with_relocatable_device_code(self) -> None:
        for major in self.majors():
            self.shell(manual('app -L"', major).replace("nvcc", "nvcc -rdc=true"))
            self.assert_static()

    def test_shared(self) -> None:
        for major in self.majors():
            self.shell(manual("-cudart shared", major))
            self.assert_shared(major)

    def test_cmake(self) -> None:
        for major in self.majors():
            # Trusting the compiler saves CMake's trial builds, which are most of the time.
            options = "-DCMAKE_CUDA_ARCHITECTURES=80-virtual -DCMAKE_CUDA_COMPILER_FORCED=ON"
            self.build_with_cmake(manual("project(app CUDA)", major), options)
            self.assert_shared(major)


if __name__ == "__main__":
    main()
