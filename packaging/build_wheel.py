"""Packs an installed tree as a wheel, which pip installs in its environment's bin, lib and include.

The launcher is installed as the native program. A Python entry point would add to the start-up
time, and would pass Python's signal dispositions on to the program that is launched.
"""

import argparse
import base64
import csv
import hashlib
import io
import os
import stat
import zipfile
from pathlib import Path
from typing import Iterator, List, NamedTuple

# The extras install NVIDIA's own wheel, for the cuda.h that "opencudart root" includes.
METADATA = """\
Metadata-Version: 2.1
Name: opencudart
Version: {version}
Summary: An open-source CUDA runtime, with a launcher and a GPU emulator
License: MIT
Provides-Extra: cu12
Requires-Dist: nvidia-cuda-runtime-cu12; extra == "cu12"
Provides-Extra: cu13
Requires-Dist: nvidia-cuda-runtime==13.*; extra == "cu13"
Description-Content-Type: text/markdown

"""
WHEEL = """\
Wheel-Version: 1.0
Generator: opencudart
Root-Is-Purelib: false
Tag: {tag}
"""
SOURCE_DIRECTORY = Path(__file__).resolve().parent.parent


class Member(NamedTuple):
    name: str
    content: bytes
    mode: int = 0o644


def read_tree(tree: Path, data_directory: str) -> Iterator[Member]:
    """A wheel cannot contain symbolic links, so each one becomes a copy."""
    for directory, _, names in sorted(os.walk(tree, followlinks=True)):
        for path in (Path(directory, name) for name in sorted(names)):
            is_script = path.parent == tree / "bin"
            name = f"scripts/{path.name}" if is_script else f"data/{path.relative_to(tree)}"
            mode = stat.S_IMODE(path.stat().st_mode)
            yield Member(f"{data_directory}/{name}", path.read_bytes(), mode)


def create_metadata(info_directory: str, version: str, tag: str) -> List[Member]:
    description = (SOURCE_DIRECTORY / "README.md").read_bytes()
    metadata = METADATA.format(version=version).encode() + description
    return [
        Member(f"{info_directory}/METADATA", metadata),
        Member(f"{info_directory}/WHEEL", WHEEL.format(tag=tag).encode()),
        Member(f"{info_directory}/COPYING", (SOURCE_DIRECTORY / "COPYING").read_bytes()),
    ]


def create_record(name: str, members: List[Member]) -> Member:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for member in members:
        digest = base64.urlsafe_b64encode(hashlib.sha256(member.content).digest()).rstrip(b"=")
        writer.writerow([member.name, f"sha256={digest.decode()}", len(member.content)])
    writer.writerow([name, "", ""])
    return Member(name, text.getvalue().encode())


def write_archive(path: Path, members: List[Member]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for member in members:
            info = zipfile.ZipInfo(member.name)
            info.external_attr = (stat.S_IFREG | member.mode) << 16
            archive.writestr(info, member.content, zipfile.ZIP_DEFLATED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the directory that has bin, lib and include")
    parser.add_argument("version")
    parser.add_argument("cpu", help="x86_64 or aarch64")
    parser.add_argument("output_directory", type=Path)
    arguments = parser.parse_args()

    stem = f"opencudart-{arguments.version}"
    tag = f"py3-none-linux_{arguments.cpu}"
    members = list(read_tree(arguments.tree, f"{stem}.data"))
    members += create_metadata(f"{stem}.dist-info", arguments.version, tag)
    members.append(create_record(f"{stem}.dist-info/RECORD", members))
    write_archive(arguments.output_directory / f"{stem}-{tag}.whl", members)


if __name__ == "__main__":
    main()
