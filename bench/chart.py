"""Draws the bandwidth of pageable copies against their size."""

import re
from pathlib import Path
from typing import List

from figures import Row

UNITS = {"B": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9}
LINES = [
    ("limit", "the link (pinned memory)", "#888888"),
    ("ours", "opencudart", "#0b6bcb"),
    ("nvidia", "NVIDIA", "#c2571a"),
]


def draw(rows: List[Row], file: Path) -> None:
    from matplotlib import pyplot  # Only the chart needs it.

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
    for panel, way in zip(panels, ("to the device", "from the device")):
        matches = ((re.fullmatch(rf"([\d.]+) (\w+) {way}", row.label), row) for row in rows)
        sized = sorted((float(m[1]) * UNITS[m[2]], row) for m, row in matches if m)
        for field, name, colour in LINES:
            points = [(size, getattr(row, field)) for size, row in sized if size > 1e3]
            sizes, rates = zip(*((size, size / time) for size, time in points if time))
            panel.semilogx(sizes, rates, marker=".", label=name, color=colour)
        panel.set(title=f"Pageable memory {way}", xlabel="bytes")
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("GB/s")
    panels[0].legend(frameon=False)
    figure.savefig(file, metadata={"Date": None, "Creator": None})
