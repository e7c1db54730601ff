"""The add-on in a project with the scripts of client/, and a server for them."""

import re
import shutil

import pytest

from godot_tools import HERE, Project, complaints
from tests.programs.conftest import daemon, world  # noqa: F401 (fixtures)


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """Godot finds an extension when it first imports a project."""
    made = Project(tmp_path_factory.mktemp("godot"))
    shutil.copytree(HERE / "client", made.path, dirs_exist_ok=True)
    made.first_import = made.godot("--import")
    return made


@pytest.fixture
def harbor(daemon):  # noqa: F811
    """harbor(*arguments) starts a server on client/harbor.yaml."""
    return lambda *arguments: daemon(HERE / "client" / "harbor.yaml", *arguments)


@pytest.fixture
def case(project):
    """case("script.function", server) runs that function of client/, and returns the output. Each
    error or warning must match one of `logs`, and each of those must come once."""

    def run(name, server, logs=(), steps=None, **env):
        script, function = name.split(".")
        # With MALLOC_PERTURB_, what is used after it was freed is garbage.
        output = project.godot("--max-fps", 60, "--script", f"{script}.gd", steps=steps, env={
            "CASE": function, "SERVER": server.address, "MALLOC_PERTURB_": "165", **env})
        assert "\nPASSED\n" in output, output
        logged = complaints(output)
        for pattern in logs:
            matching = [line for line in logged if re.search(pattern, line)]
            assert matching, f"nothing matches {pattern}:\n{output}"
            logged.remove(matching[0])
        assert logged == [], output
        return output

    return run
