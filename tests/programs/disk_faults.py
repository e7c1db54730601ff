"""Faults of a disk, for the programs under test."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

FULL_DISKS = ["full", "no-sync"]


class Disk:
    """Switches the faults of disk_faults.c in each program that is started with `env`."""

    def __init__(self, library: Path, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        self.env = {"LD_PRELOAD": str(library), "SEAWAY_FAULTS": str(folder),
                    "ASAN_OPTIONS": sanitizer}

    def turn_on(self, fault: str) -> None:
        (self.folder / fault).touch()

    def mend(self) -> None:
        for fault in self.folder.iterdir():
            fault.unlink()


@pytest.fixture(scope="session")
def fault_library(tmp_path_factory: pytest.TempPathFactory) -> Path:
    library = tmp_path_factory.mktemp("faults") / "disk_faults.so"
    subprocess.run(["gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library,
                    Path(__file__).with_suffix(".c")], check=True)
    return library


@pytest.fixture
def disk(fault_library: Path, tmp_path: Path) -> Disk:
    return Disk(fault_library, tmp_path / "faults")


@pytest.fixture
def hangups_heard() -> Iterator[None]:
    """Programs inherit an ignored SIGHUP from a test run under nohup."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


def unused_name(path: Path) -> Path:
    return path.with_name(f"away-{len(os.listdir(path.parent))}")


def replace(path: Path) -> None:
    other = unused_name(path)
    other.write_bytes(b"precious")
    other.replace(path)


def overwrite_head(path: Path) -> None:
    with path.open("r+b") as file:
        file.write(b"precious")


def delete_folder(path: Path) -> None:
    """The recorder may put a new file in the folder before the old is gone."""
    shutil.rmtree(path.parent, ignore_errors=True)


# What may happen to a live recording, which must be alone in its folder.
LOSSES: dict[str, Callable[[Path], object]] = {
    "deleted": Path.unlink,
    "moved": lambda path: path.rename(unused_name(path)),
    "replaced": replace,
    "overwritten": overwrite_head,
    "emptied": lambda path: os.truncate(path, 0),
    "truncated": lambda path: os.truncate(path, 100),
    "folder deleted": delete_folder,
    "folder moved": lambda path: path.parent.rename(unused_name(path.parent)),
}
