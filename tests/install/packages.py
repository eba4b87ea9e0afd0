"""The Debian package and the wheel: each is built, installed and used outside the checkout.

Both are made from this build's files. "make deb" without PREBUILT compiles the sources again.
"""

import filecmp
import os
import re
import shutil
import sys
from pathlib import Path

from root_user import RootUser
from user import SOURCE, STAGE, TOOLKITS, main, manual


def list_files(directory):
    paths = (Path(parent, name) for parent, _, names in os.walk(directory) for name in names)
    return {str(path.relative_to(directory)) for path in paths}


class Packages(RootUser):
    def build_package(self, target, pattern):
        self.shell(f"make -C \"$BUILD\" {target} PACKAGE_DIRECTORY='{self.home}/build/packages'")
        (package,) = self.home.glob(f"build/packages/{pattern}")
        return package

    def assert_complete(self):
        """Debian compresses the man page, and moves the pkg-config files."""
        installed = {re.sub(r"\w+-linux-gnu/|\.gz$", "", path) for path in list_files(self.prefix)}
        missing = {path for path in list_files(STAGE) - installed if not path.endswith(".la")}
        self.assertEqual(missing, set())

    def assert_has_no_file_of_nvidias(self):
        """NVIDIA's headers have a copyright notice. Its libraries are compared by content."""
        libraries = [Path(toolkit.path("LIB")) for toolkit in TOOLKITS.values()]
        for path in self.prefix.glob("*/opencudart/**/*"):
            if not path.is_file():
                continue
            self.assertIsNone(re.search(rb"NVIDIA Corporation", path.read_bytes(), re.I), path)
            for original in (directory / path.name for directory in libraries):
                self.assertFalse(original.exists() and filecmp.cmp(path, original), path)

    def assert_runs_a_kernel(self):
        shutil.copy(SOURCE / "examples/saxpy.c", self.home / "app.c")
        (description,) = self.prefix.glob("lib/**/pkgconfig/opencudart.pc")
        self.environment["PKG_CONFIG_PATH"] = str(description.parent)
        self.assertEqual(self.shell("command -v opencudart"), f"{self.prefix}/bin/opencudart\n")
        output = self.shell(manual("cc app.c -o", 13) + "opencudart run --emulate -- ./app")
        self.assertRegex(output, r"\b(\d+) of \1 results are correct")

    def assert_root_builds(self, major, options=""):
        self.select_root(major)
        self.shell(f"cc runtime.c -o app $(pkg-config --cflags --libs cudart) {options}")
        self.assert_shared_app()

    def check_installation(self, prefix):
        self.use_prefix(prefix)
        self.assert_complete()
        self.assert_has_no_file_of_nvidias()
        self.assert_runs_a_kernel()

    def test_debian_package(self):
        self.require("dh")
        self.require("lintian")
        self.environment["DEB_BUILD_OPTIONS"] = "noautodbgsym"
        package = self.build_package("deb PREBUILT=1", "opencudart_*.deb")
        self.shell(f"lintian --fail-on error,warning {package}")
        self.shell(f'dpkg-checkbuilddeps -I -d "$(dpkg-deb -f {package} Depends)" /dev/null')

        # The new root has no other package, so the dependencies were checked above.
        self.shell("mkdir -p system/var/lib/dpkg")
        options = "--root=system --log=/dev/null --force-depends,not-root,bad-path"
        self.shell(f"dpkg {options} --install {package}")
        self.check_installation(self.home / "system/usr")
        self.assert_root_builds(13, f"-isystem {TOOLKITS[13].path('INCLUDE')}")

    def test_wheel(self):
        self.build_package("wheel", "opencudart-*.whl")
        self.shell(f"{sys.executable} -m venv venv")
        prefix = self.home / "venv"
        self.prepend_path(prefix / "bin")
        files_before = list_files(prefix)
        self.environment.update(PIP_NO_INDEX="1", PIP_DISABLE_PIP_VERSION_CHECK="1")
        self.shell(manual("pip install build/packages", 13))
        self.check_installation(prefix)

        # The extra cu12 installs NVIDIA's wheel here.
        (site_packages,) = prefix.glob("lib/python*/site-packages")
        headers = site_packages / "nvidia/cuda_runtime/include"
        headers.mkdir(parents=True)
        shutil.copy(f"{TOOLKITS[12].path('INCLUDE')}/cuda.h", headers)
        self.assert_root_builds(12)

        shutil.rmtree(site_packages / "nvidia")
        self.shell("pip uninstall --yes opencudart")
        added_files = list_files(prefix) - files_before
        self.assertEqual({path for path in added_files if not path.endswith(".pyc")}, set())


if __name__ == "__main__":
    main()
