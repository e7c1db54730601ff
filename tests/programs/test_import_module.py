"""The client library reads world files through a private module, and needs it for nothing else."""

import shutil
import subprocess

import pytest

from conftest import BUILD, PATIENCE, SANITIZED, SOURCE

LIBRARIES = BUILD / ".libs"
MODULE = "seaway-import.so"
PROGRAM = r"""
#include <pthread.h>
#include <seaway/world.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *path;

static void *load(void *turn)
{
    static const char text[] = "{seaway: 1, water: [{name: ocean, kind: ocean}]}";
    sw_world *world;
    sw_error error;
    const sw_status status = (size_t)turn % 2
        ? sw_world_load(path, &world, &error)
        : sw_world_parse(text, strlen(text), NULL, &world, &error);
    if (status == SW_OK) {
        printf("found %d\n", sw_water_find(sw_world_water(world), "ocean") != 0);
    } else {
        printf("%s: %s\n", sw_status_name(status), error.message);
    }
    sw_world_destroy(world);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[8];
    path = argv[argc - 1];
    if (chdir("/") != 0) {
        return 1;
    }
    for (size_t i = 0; i < 8; i++) {
        pthread_create(&threads[i], NULL, load, (void *)i);
    }
    for (size_t i = 0; i < 8; i++) {
        pthread_join(threads[i], NULL);
    }
}
"""


@pytest.fixture
def game(tmp_path):
    """Runs a program that has the client library in `lib`, and gives its distinct lines."""
    (tmp_path / "lib/seaway").mkdir(parents=True)
    shutil.copy(LIBRARIES / "libseaway-client.so.0", tmp_path / "lib")
    subprocess.run(
        ["gcc", "-x", "c", "-", "-pthread", f"-I{SOURCE}/include", f"-L{LIBRARIES}",
         "-lseaway-client", "-o", tmp_path / "game",
         *(["-fsanitize=address,undefined"] if SANITIZED else [])],
        input=PROGRAM, text=True, check=True)

    def run(libraries="lib", world=SOURCE / "examples/demo.yaml"):
        lines = subprocess.run(
            ["./game", world], cwd=tmp_path, check=True, text=True,
            env={"LD_LIBRARY_PATH": str(libraries)}, stdout=subprocess.PIPE, timeout=PATIENCE,
        ).stdout.splitlines()
        assert len(lines) == 8
        return set(lines)
    return run


def test_client_library_links_no_parser():
    needed = subprocess.check_output(["ldd", LIBRARIES / "libseaway-client.so"], text=True)
    assert "libenet" in needed
    assert not [name for name in ("libyaml", "libpng", "libcsv", "libtiff") if name in needed]


def test_threads_load_worlds_from_the_build_tree(game):
    assert game(LIBRARIES) == {"found 1"}


@pytest.mark.parametrize("folder", ["lib", "lib/seaway"])
def test_module_is_found_wherever_the_library_is_moved(game, tmp_path, folder):
    shutil.copy(LIBRARIES / MODULE, tmp_path / folder)
    assert game() == {"found 1"}


@pytest.mark.parametrize("folder", ["lib", "lib/seaway"])
def test_module_finds_the_mesh_reader_beside_itself(game, tmp_path, folder):
    shutil.copy(LIBRARIES / MODULE, tmp_path / folder)
    shutil.copy(BUILD / "seaway-read-mesh", tmp_path / folder)
    (tmp_path / "boat.yaml").write_text(
        "{seaway: 1, water: [{name: ocean, kind: ocean}], models: {boat: {shapes: "
        f"[{{box_around: '{SOURCE}/tests/fixtures/boat/boat.glb'}}]}}}}}}")
    assert game(world=tmp_path / "boat.yaml") == {"found 1"}


def test_missing_module_is_named(game):
    [line] = game()
    assert line.startswith(f"io: reading a world file needs {MODULE}") and "No such file" in line


@pytest.mark.parametrize("source, build", [
    ('const char *sw_import_module = "0.9+1";', "0.9+1"), ("int other;", "unknown")])
def test_module_of_another_build_is_refused(game, tmp_path, source, build):
    subprocess.run(["gcc", "-x", "c", "-", "-shared", "-fPIC", "-o", tmp_path / "lib" / MODULE],
                   input=source, text=True, check=True)
    [line] = game()
    assert line.startswith("version: ") and f"{MODULE} is of build {build}," in line
