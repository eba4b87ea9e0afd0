"""Projects that know only the Toolkit's layout build against "opencudart root", and run on it."""

import filecmp
import json
import os
import shutil

from root_user import RootUser
from user import SOURCE, TOOLKITS, main, manual

RELEASES = {12: "12.9", 13: "13.2"}


class Root(RootUser):
    def setUp(self):
        super().setUp()
        self.install()
        self.use_prefix(self.prefix)

    def select_each_root(self):
        for major, toolkit in TOOLKITS.items():
            toolkit.path("INCLUDE")
            self.select_root(major)
            yield major

    def test_command(self):
        for operand, major in ("", 13), ("13", 13), ("12", 12):
            expected = f"{self.prefix}/lib/opencudart/cuda-{major}\n"
            self.assertEqual(self.shell(f"opencudart root {operand}"), expected)
        for operand in "11", "14", "12.9", "cu12", "''", "4294967309":
            self.assertIn("must be 12 or 13", self.shell(f"opencudart root {operand}", 2))
        self.assertIn('does not expect "13"', self.shell("opencudart root 12 13", 2))
        shutil.rmtree(self.prefix / "lib/opencudart/cuda-13")
        self.assertIn("install opencudart again", self.shell("opencudart root", 2))

    def test_versions_agree(self):
        for major in self.select_each_root():
            release = RELEASES[major]
            versions = json.loads((self.root / "version.json").read_text())
            self.assertEqual(versions["cuda"]["version"], f"{release}.0")
            self.assertEqual((self.root / "version.txt").read_text(), f"CUDA Version {release}.0\n")
            for name in "cudart", f"cudart-{major}", f"cudart-{release}", f"cuda-{release}":
                self.assertEqual(self.shell(f"pkg-config --modversion {name}"), f"{release}\n")
            header = (self.root / "include/cuda_runtime_api.h").read_text()
            self.assertIn(f"#define CUDART_VERSION {release.replace('.', '0')}0\n", header)
            original = f"{TOOLKITS[major].path('INCLUDE')}/cuda.h"
            self.assertTrue(filecmp.cmp(self.root / "include/cuda.h", original, shallow=False))

    def test_each_library_directory(self):
        self.select_root(13)
        (target,) = self.root.glob("targets/*-linux")
        for directory in self.root, target:
            self.shell(f"cc runtime.c -o app -I{directory}/include -L{directory}/lib -lcudart")
            self.assert_shared_app()

    def test_launcher_runs_a_program_that_was_linked_with_the_root(self):
        self.select_root(13)
        self.shell("cc runtime.c -o app $(pkg-config --cflags --libs cudart)")
        output = self.shell("opencudart check app && opencudart run --emulate --stats ./app")
        self.assert_output(output)
        self.assertIn("cudaGetDeviceProperties", output)

    def test_stub_driver_is_never_loaded_in_place_of_a_driver(self):
        self.select_root(13)
        self.shell('cc driver.c -o app -I"$CUDA_HOME/include" -lcuda')
        self.shell("env -u LIBRARY_PATH $CC driver.c -o app $(pkg-config --cflags --libs cuda)")
        self.assertEqual(self.shell("opencudart run --emulate ./app"), "cuInit returned 0\n")
        stub = self.root / "lib64/stubs/libcuda.so"
        self.assertEqual(self.shell(f"LD_PRELOAD={stub} ./app"), "cuInit returned 34\n")

    def test_cmake(self):
        self.require("cmake")
        for major in self.select_each_root():
            output = self.shell("rm -rf build\n" + manual("cmake -B build", 13))
            self.assertIn(f"Toolkit major version: {major}", output)
            self.assert_shared_app("build/app")
            self.assert_static_app("build/static_app")
            self.assertIn("returned 0", self.shell("opencudart run --emulate build/driver_app"))

    def test_meson(self):
        self.require("meson")
        self.select_root(12)
        self.shell(manual("meson setup", 13))
        self.assert_shared_app("build/app")

    def test_autotools(self):
        self.select_root(13)
        self.shell("autoconf\n" + manual("--with-cuda=", 13))
        self.assert_shared_app()

    def test_cgo(self):
        self.require("go")
        self.select_root(13)
        self.shell(f"GOCACHE={self.home}/cache go build app.go")
        self.assert_shared_app()

    def test_rust(self):
        self.require("cargo")
        self.select_root(12)
        self.shell("cargo build --offline --target-dir target")
        self.assert_loads_root("target/debug/app")
        self.assertEqual(self.run_on_emulator("target/debug/app"), "3 devices\n")

    def test_nvcc_of_the_same_major_version_is_run(self):
        """PATH has both roots' nvcc first, and then the Toolkits' in ascending order."""
        shutil.copy(SOURCE / "tests/install/app.cu", self.home)
        for toolkit in reversed(TOOLKITS.values()):
            self.prepend_path(os.path.dirname(toolkit.path("NVCC")))
        self.select_root(12)
        self.select_root(13)
        self.shell('nvcc -I"$CUDA_HOME/include" -cudart shared app.cu -o app')
        self.assert_loads_root("./app")
        self.assertIn("CUDA 13: cudaSuccess: 7 14 21", self.run_on_emulator("./app"))

    def test_nvcc_hides_nvidias_directories_from_cmake(self):
        """CMake 4 passes an empty argument first, and reads TOP, INCLUDES and LIBRARIES."""
        self.prepend_path(os.path.dirname(TOOLKITS[13].path("NVCC")))
        self.select_root(13)
        output = self.shell("nvcc '' -v __cmake_determine_cuda")
        self.assertRegex(output, r"\A#\$ NVVMIR_LIBRARY_DIR=.*/nvvm/libdevice\n\Z")

    def test_nvcc_with_no_compiler_reports_only_its_version(self):
        self.select_root(13)
        nvcc = self.root / "bin/nvcc"
        nvcc.write_text(nvcc.read_text().replace("*'release 13.'*", "*'release 0.'*"))
        self.assertIn("release 13.2, V13.2.0", self.shell(f"{nvcc} --version"))
        self.assertIn("needs NVIDIA's nvcc for CUDA 13", self.shell(f"{nvcc} -c app.cu", 127))


if __name__ == "__main__":
    main()
