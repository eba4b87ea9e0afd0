"""What a packager does: make dist, and make install with DESTDIR."""

from pathlib import Path
from typing import Set

from user import SOURCE, STAGE, User, main

MAKE = 'make -s -C "$BUILD"'


def files(folder: Path) -> Set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class Distribution(User):
    def test_destdir_and_uninstall(self) -> None:
        folders = "prefix=/odd bindir=/odd/bin libdir=/odd/lib/arch includedir=/odd/headers"
        variables = f"DESTDIR='{self.home}/root' {folders} datarootdir=/odd/share"
        self.shell(f"{MAKE} install {variables}")
        self.assertEqual(len(files(self.home / "root/odd")), len(files(Path(STAGE))))
        self.assertEqual([name for name in files(self.home) if "arch/libcuda" in name], [])

        self.environment["PKG_CONFIG_PATH"] = f"{self.home}/root/odd/lib/arch/pkgconfig"
        self.shell('test -f "$(pkg-config --variable=includedir opencudart)/cuda_runtime.h"')
        self.shell('test -f "$(pkg-config --variable=libdir opencudart-12)/libcudart.so.12"')

        self.shell(f"{MAKE} uninstall {variables}")
        self.assertEqual(files(self.home), set())

    def test_the_tarball_has_every_file(self) -> None:
        if not (SOURCE / ".git").exists():
            self.skipTest("this is not a git clone")
        self.shell(f"{MAKE} distdir distdir='{self.home}/dist'")
        tracked = set(self.shell('git -C "$SOURCE" ls-files').splitlines())
        self.assertEqual(tracked - files(self.home / "dist"), {".gitignore"})


if __name__ == "__main__":
    main()
