"""The info command describes the machine, and says what to do when it has no usable GPU."""

import json
import unittest
from typing import Any

from support import EMULATOR, SCRATCH, Case, launcher, library, ours


class Info(Case):
    def info(self, status: int, *flags: str, **env: str) -> Any:
        result = launcher("info", "--json", *flags, env=env)
        self.assertEqual(result.returncode, status, result.stderr)
        return json.loads(result.stdout.encode())

    def test_devices(self) -> None:
        report = self.info(0, "--emulate=3", "--emulate-memory", "64M")
        self.assertEqual(report["runtime"], {"major": 13, "path": str(ours(13).resolve())})
        self.assertEqual(report["driver"]["status"], "ok")
        self.assertEqual(report["driver"]["path"], str(EMULATOR.resolve()))
        self.assertEqual(report["options"],
                         {"OPENCUDART_EMULATE": "3", "OPENCUDART_EMULATE_MEMORY": "64M"})
        self.assertEqual([(device["memory_bytes"], device["warp_size"])
                          for device in report["devices"]], [(64 << 20, 32)] * 3)
        self.assertEqual(len({device["uuid"] for device in report["devices"]}), 3)

    def test_text(self) -> None:
        text = launcher("info", "--emulate=1", "--emulate-memory=1G").stdout
        self.assertRegex(text, r"\n  OPENCUDART_EMULATE: 1\n")
        self.assertRegex(text, r"\n  0:\n    name: +\w")
        self.assertRegex(text, r"\n    memory bytes: +1073741824\n")

    def test_a_driver_for_cuda_12_only(self) -> None:
        report = self.info(0, "--emulate", "--emulate-driver=12.0")
        self.assertEqual((report["runtime"]["major"], report["driver"]["cuda_version"]),
                         (12, "12.0"))
        self.assertIn("too old for CUDA 13", report["driver"]["advice"])
        self.assertEqual(report["devices"][0]["name"],
                         self.info(0, "--emulate")["devices"][0]["name"])

    def test_no_driver(self) -> None:
        report = self.info(1, "--driver", "/absent/libcuda.so.1")
        self.assertEqual((report["driver"]["status"], report["devices"]), ("no driver", []))
        self.assertIn("install", report["driver"]["advice"])

    def test_driver_too_old(self) -> None:
        old = library("libold.so",
                      source="int cuDriverGetVersion(int *v) { *v = 11080; return 0; }")
        driver = self.info(1, f"--driver={old}")["driver"]
        self.assertEqual((driver["status"], driver["cuda_version"]), ("driver too old", "11.8"))
        self.assertIn("update", driver["advice"])

    def test_stub_driver(self) -> None:
        stub = library("libstub.so", source="int cuDriverGetVersion(void) { return 34; }")
        self.assertIn("stub", self.info(1, f"--driver={stub}")["driver"]["advice"])

    def test_no_device(self) -> None:
        report = self.info(1, "--emulate", CUDA_VISIBLE_DEVICES="")
        self.assertEqual(report["driver"]["status"], "no device")

    def test_any_bytes_stay_text(self) -> None:
        name = '/"\\\n\x1b\u00e9\U0001f600'
        report = self.info(0, "--emulate", OPENCUDART_TRACE=name + "\udcff\udcc3")
        self.assertEqual(report["options"]["OPENCUDART_TRACE"], name + "\ufffd\ufffd")
        self.assertNotIn("\x1b", launcher("info", "--emulate", "--trace", name).stdout)

    def test_its_own_calls_are_not_observed(self) -> None:
        result = launcher("info", "--emulate", "--trace", "calls", "--stats", "--fail",
                          "cudaGetDeviceCount:1")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn("cudaGetDeviceCount:1", result.stdout)
        self.assertEqual(list(SCRATCH.glob("calls*")), [])


if __name__ == "__main__":
    unittest.main()
