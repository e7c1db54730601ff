"""The .NET archive, unpacked outside the checkout, and the runtimes for what is built there."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import zipfile

import pytest

from tests.programs.conftest import BUILD, PATIENCE, SOURCE, daemon  # noqa: F401 (a fixture)

HERE = pathlib.Path(__file__).parent
WORLD = HERE / "world.yaml"
DOTNET = SOURCE / "scripts" / "dotnet"
full_size = pytest.mark.skipif(not os.environ.get("SEAWAY_FULL_SIZE"), reason="SEAWAY_FULL_SIZE")


def tool(*command, status=0, env=None, **options):
    """Runs a program to its end, and returns what it printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                          timeout=3 * PATIENCE, env={**os.environ, **(env or {})}, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def unpack(archive, folder):
    with zipfile.ZipFile(SOURCE / "dist" / archive) as opened:
        opened.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return unpack("seaway-dotnet.zip", tmp_path_factory.mktemp("package"))


def snippets():
    """The manual's C#. A block that is not a whole file runs with a joined client and a boat."""
    blocks = re.findall(r"^```csharp\n(.*?)^```", (SOURCE / "docs/dotnet.md").read_text(),
                        re.S | re.M)
    [whole] = [block for block in blocks if block.startswith("using ")]
    parts = "".join(f"{{\n{block}}}\n" for block in blocks if block != whole)
    return (f"using System;\n{whole}static class Snippets {{\n"
            f"public static void Run(SeawayClient client, ulong boat) {{\n{parts}}}}}\n")


@pytest.fixture(scope="session")
def built(package):
    """The folder of Cases.dll, with all that it needs on either runtime."""
    project = shutil.copytree(HERE / "cases", package / "cases")
    shutil.copy(package / "example" / "nuget.config", project)
    (project / "Snippets.cs").write_text(snippets())
    tool(DOTNET, "build", "--configuration", "Release", "--output", "out", cwd=project)
    out = project / "out"
    (out / "Cases.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {
        "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}))
    tool("cc", "-shared", "-fPIC", f"-I{SOURCE}/include", HERE / "host.c", f"-L{BUILD}/.libs",
         "-lseaway-server", f"-Wl,-rpath,{BUILD}/.libs", "-o", out / "libhost.so")
    return out


def conda(name, spec, *options):
    """The folder of a package from conda-forge."""
    folder = SOURCE / ".deps" / name
    if not (folder / "installed").exists():
        tool(SOURCE / "scripts/conda-package", spec, folder, *options)
        (folder / "installed").touch()
    return folder


@pytest.fixture(scope="session", params=["dotnet", pytest.param("mono", marks=full_size)])
def cases(request, built):
    """cases(name) runs that class of cases/ on each runtime, and returns what it printed."""
    # Debian's Mono will not do: its ReadOnlySpan is not that of netstandard2.1.
    runtime = DOTNET if request.param == "dotnet" else conda("mono", "mono=6.12") / "bin/mono"

    def run(name, folder=built, **env):
        printed = tool(runtime, folder / "Cases.dll", name, env={"WORLD": str(WORLD), **env})
        assert "passed " in printed
        return printed

    return run
