"""What the tests on the emulator and on a GPU share."""

import re
import unittest

LEAK_STATUS = 23


class LinesCase(unittest.TestCase):
    def assert_lines(self, text: str, *expected: str) -> None:
        """Lines end so, in this order, with any others between. A * stands for anything."""
        patterns = (re.escape(line).replace(r"\*", ".*") for line in expected)
        self.assertRegex(text, "(?m)" + r"$(?s:.*?)".join(patterns) + "$")
