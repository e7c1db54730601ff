"""The session of examples/regression, for the tests of what a team does with recordings."""

import dataclasses
import struct
import subprocess

import recording
from conftest import BUILD, PATIENCE, SOURCE

EXAMPLE = SOURCE / "examples/regression"
RELEASED = SOURCE / "tests/fixtures/1.0.0"
LAST_TICK = 450


def of_this_build(path):
    """Records the session afresh, whichever revision made the example."""
    subprocess.run([BUILD / "seaway", "replay", "rerun", EXAMPLE / "tow.swr", "--record", path],
                   capture_output=True, timeout=PATIENCE)
    return path


def of_another_revision(path):
    head, *rest = recording.read(path)
    head = dataclasses.replace(head, payload=struct.pack("<I", 9999) + head.payload[4:])
    return recording.write(path.with_name("foreign-" + path.name), [head, *rest])


def edited(folder, old, new):
    text = (EXAMPLE / "harbor.yaml").read_text()
    assert old in text
    (folder / "harbor.yaml").write_text(text.replace(old, new))
    return folder / "harbor.yaml"
