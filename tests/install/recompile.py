"""Builds host code by the manual's lines, with no Toolkit in sight, and runs it."""

import shutil

from user import SOURCE, User, main, manual


class Recompile(User):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(SOURCE / "examples/round_trip.c", self.home / "app.c")

    def assert_works(self) -> None:
        self.assertEqual(self.run_app().count("intact"), 2)

    def test_pkg_config(self) -> None:
        self.install()
        for major in 12, 13:
            self.shell(manual("cc app.c -o", major))
            self.assert_shared(major)
            self.assert_works()

    def test_a_moved_tree_finds_its_emulator(self) -> None:
        self.install()
        self.shell(manual("cc app.c -o", 13))
        output = self.shell("env -i OPENCUDART_EMULATE=2 ./app")
        self.assertIn("to device 1 and back: intact", output)

    def test_per_thread_default_stream(self) -> None:
        self.install()
        self.environment["CFLAGS"] += " -DCUDA_API_PER_THREAD_DEFAULT_STREAM"
        for major in 12, 13:
            self.shell(manual("cc app.c -o", major))
            self.assertIn("cudaMemcpyAsync_ptsz", self.shell("nm -D app"))
            self.assert_works()

    def test_cmake_from_a_prefix_with_a_space(self) -> None:
        self.install("my tools")
        for major in 12, 13:
            self.build_with_cmake(manual("project(app C)", major))
            self.assert_shared(major)
            self.assert_works()

    def test_cmake_static(self) -> None:
        self.install()
        for major, target in (12, "::cudart12"), (13, "::cudart"):
            project = manual("project(app C)", major)
            self.build_with_cmake(project.replace(target, f"{target}_static"))
            self.assert_static()
            self.assert_works()


if __name__ == "__main__":
    main()
