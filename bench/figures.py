"""Gathers the figures that a benchmark prints under each library, and sets them against the goals."""

import statistics
from collections import defaultdict
from typing import Callable, DefaultDict, Dict, Iterator, List, NamedTuple, Optional, Tuple

FLOOR = 0.97


class Goal(NamedTuple):
    title: str
    ratio: float
    mean: bool = False  # It is for the geometric mean of the group, and not for each row.


GOALS = {
    "large up": Goal("Pageable copy to the device, 128 MiB and more", 5),
    "large down": Goal("Pageable copy from the device, 128 MiB and more", 3.5),
    "over 10 MB": Goal("Other pageable copies over 10 MB", 4, mean=True),
    "0.5 to 10 MB": Goal("Pageable copies of 0.5 to 10 MB", 1.8, mean=True),
    "contention": Goal("Pageable copies beside other work", FLOOR),
    "CPU time": Goal("CPU time of a 410 MB copy", 1 / 3),
    "large pinned": Goal("Pinned allocation, 64 MiB and more", 5),
    "pinned blocks": Goal("Pinned allocation of a few MB, repeated, with --cache", 8),
    "device blocks": Goal("Device allocation up to 32 MiB, repeated, with --cache", 15),
    "bookkeeping": Goal("Bookkeeping", 5, mean=True),
    "threads": Goal("Bookkeeping from several threads", 40),
    "properties 12": Goal("Properties in CUDA 12", 1000),
    "launch": Goal("Kernel launch, whose goal is 1.03 times the limit", FLOOR),
    "job": Goal("A small job", 3),
    "torch copies": Goal("PyTorch transfers", 5),
    "torch pinning": Goal("PyTorch pinning", 2),
    "other": Goal("Everything else", FLOOR),
    "side by side": Goal("The driver's work again, with both libraries in one process", FLOOR),
    "no goal": Goal("For the record", 0),
}


class Row(NamedTuple):
    group: str
    label: str
    unit: str
    nvidia: float
    ours: float
    limit: Optional[float]
    ratios: List[float]  # One for each round.

    @property
    def ratio(self) -> float:
        return statistics.median(self.ratios)

    @property
    def falls_short(self) -> bool:
        goal = GOALS[self.group]
        if self.group == "launch" and self.limit:
            return self.ours > 1.03 * self.limit
        return self.ratio < (FLOOR if goal.mean else goal.ratio)


def gather(run: Callable[[str], str], rounds: int, suffix: str = "") -> Iterator[Row]:
    """Alternates run("nvidia") and run("ours"). A figure may say itself that it is NVIDIA's."""
    series: DefaultDict[Tuple[str, str], Dict[str, List[float]]] = defaultdict(dict)
    units = {}
    for number in range(rounds):
        for library in ("nvidia", "ours")[:: -1 if number % 2 else 1]:
            output = run(library)
            if "FAILED: " in output:
                raise SystemExit(f"under {library}:\n{output}")
            for line in output.splitlines():
                group, label, role, unit, value = line.split("\t")
                name = {"time": library, "limit": f"{library} limit", "nvidia": "nvidia"}[role]
                series[group, label].setdefault(name, []).append(float(value))
                units[group, label] = unit
    for (group, label), values in series.items():
        nvidia, ours, limit = values["nvidia"], values["ours"], values.get("ours limit")
        yield Row(
            group,
            label + suffix,
            units[group, label],
            statistics.median(nvidia),
            statistics.median(ours),
            statistics.median(limit) if limit else None,
            [a / b for a, b in zip(nvidia, ours)],
        )


def amount(value: Optional[float], unit: str) -> str:
    if value is None:
        return ""
    names = ["ns", "µs", "ms", "s"] if unit == "ns" else ["B", "kB", "MB", "GB"]
    power = sum(value >= 999.5 * 1000**step for step in range(3))
    return f"{value / 1000 ** power:.3g} {names[power]}"


def times(ratio: float) -> str:
    return f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.1f}" if ratio >= 10 else f"{ratio:.2f}"


def table(rows: List[Row]) -> Iterator[str]:
    """In Markdown. A ratio that misses its goal is marked with an exclamation mark."""
    yield "| Work | NVIDIA | opencudart | Limit | Ratio | Spread |"
    yield "|---|--:|--:|--:|--:|--:|"
    for group, goal in GOALS.items():
        members = [row for row in rows if row.group == group]
        if not members:
            continue
        heading = f"**{goal.title}**" + (f" (goal {goal.ratio:.4g}×)" if goal.ratio else "")
        mean = statistics.geometric_mean(row.ratio for row in members)
        summary = f"**{times(mean)}×**{' !' * (mean < goal.ratio)} | geometric mean"
        if all(row.limit for row in members):
            best = statistics.geometric_mean(row.nvidia / row.limit for row in members if row.limit)
            summary += f"; {times(best)}× at the limit"
        yield f"| {heading} | | | | {summary if goal.mean else ' | '} |"
        for row in members:
            figures = " | ".join(amount(x, row.unit) for x in (row.nvidia, row.ours, row.limit))
            ratio = f"{times(row.ratio)}×{' !' * row.falls_short}"
            spread = f"{times(min(row.ratios))}–{times(max(row.ratios))}"
            yield f"| {row.label} | {figures} | {ratio} | {spread} |"
