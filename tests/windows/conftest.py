"""The Windows archive, unpacked alone, and Wine to run what is built against it."""

import os
import subprocess
import zipfile

import pytest

from tests.programs.conftest import PATIENCE, SOURCE, daemon  # noqa: F401 (a fixture)
from tests.windows.windows_tools import MINGW, OUT, STRICT, tool


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    with zipfile.ZipFile(SOURCE / "dist" / "seaway-client-windows-x64.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The environment of a Wine of our own, with no display and nothing that it would download."""
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("home")),
           "WINEPREFIX": str(OUT / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
           "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}
    (OUT / "wine").mkdir(exist_ok=True)
    # Wine's own services outlive the program that starts them, and would keep its pipes open.
    quiet = {"env": env, "stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL,
             "stderr": subprocess.DEVNULL, "timeout": 3 * PATIENCE}
    subprocess.run(["wineserver", "--persistent=60"], **quiet)
    try:
        subprocess.run(["wine", "cmd", "/c", "exit"], check=True, **quiet)
        yield env
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)


@pytest.fixture(scope="session")
def program(package):
    """program(source) builds it beside the DLL, as the manual says, and returns its path."""

    def build(source):
        made = package / f"{source.stem}.exe"
        if not made.exists():
            tool(MINGW + "gcc", *STRICT, source, "-Iinclude", "seaway-client.lib", "-lws2_32",
                 "-o", made, cwd=package)
        return made

    return build
