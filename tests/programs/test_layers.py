"""scripts/check-includes accepts the source, and refuses an include that crosses a layer."""

import subprocess

import pytest

from conftest import SOURCE


def check(root):
    return subprocess.run([SOURCE / "scripts" / "check-includes", root], text=True,
                          capture_output=True)


def test_the_source_keeps_to_its_layers():
    assert check(SOURCE).stderr == ""


@pytest.mark.parametrize("file, header", [
    ("kernel/a.c", '"content/world.h"'),
    ("kernel/a.c", "<pthread.h>"),
    ("content/a.c", '"import/scanner.h"'),
    ("content/a.c", "<yaml.h>"),
    ("client/a.c", '"import/scanner.h"'),
    ("client/a.c", '"sim/access.h"'),
    ("sim/a.c", '"net/message.h"'),
    ("sim/contacts/a.c", "<SharedMemory/PhysicsClientC_API.h>"),
    ("net/a.c", "<enet/enet.h>"),
    ("server/replication/a.c", '"net/transports/enet.h"'),
    ("replay/file/a.c", '"sim/access.h"'),
    ("replay/file/a.c", "<seaway/sim.h>"),
    ("cli/a.c", '"server/core/server.h"'),
    ("stray/a.c", "<stdio.h>"),
])
def test_an_include_that_crosses_a_layer_is_named(tmp_path, file, header):
    (tmp_path / "include").mkdir()
    path = tmp_path / "src" / file
    path.parent.mkdir(parents=True)
    path.write_text(f"#include {header}\n")
    done = check(tmp_path)
    assert done.returncode == 1 and f"src/{file.split('/')[0]}/" in done.stderr
