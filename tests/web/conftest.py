"""The npm archive, installed in an empty project."""

import shutil

import pytest

from tests.programs.conftest import SOURCE, daemon  # noqa: F401 (a fixture)
from web_tools import ARCHIVE, HERE, tool


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    tool("npm", "install", "--prefix", folder, "--offline", "--no-audit", "--no-fund", ARCHIVE)
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    for name in ["bed.pgm", "wedge.obj"]:
        shutil.copy(SOURCE / "tests" / "fixtures" / "v1" / name, folder)
    return folder


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Broadside's page, with the package and three.js."""
    folder = tmp_path_factory.mktemp("site")
    tool(SOURCE / "examples" / "broadside" / "assemble", folder)
    return folder
