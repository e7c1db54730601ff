"""The C# example, which calls libseaway-client by P/Invoke, against the real daemon."""

import os
import subprocess

import pytest

from conftest import BUILD, PATIENCE, SANITIZED, SOURCE, seaway_json


@pytest.mark.skipif(SANITIZED, reason="Mono cannot load a sanitized library")
def test_bodies_sit_in_the_water_that_the_file_gives(daemon, world, tmp_path):
    path = world("""
seas: {swell: {spectrum: jonswap, height: 2, period: 8}}
water: [{name: ocean, kind: ocean, sea: swell}]
models: {buoy: {shapes: [{sphere: 0.4}], density: 0.5}}
bodies: [{model: buoy, at: [3, 0, 4], grid: {count: [3, 1, 1], step: 10}}]
""")
    program = tmp_path / "example.exe"
    subprocess.run(["mcs", f"-out:{program}", *(SOURCE / "examples" / "csharp").glob("*.cs")],
                   check=True)
    printed = subprocess.run(["mono", program, daemon(path).address], check=True, text=True,
                             stdout=subprocess.PIPE, timeout=PATIENCE,
                             env={**os.environ, "LD_LIBRARY_PATH": BUILD / ".libs"}).stdout
    assert len(printed.splitlines()) == 3
    for line in printed.splitlines():
        tick, fraction, model, _, x, y, z, _, height = line.split()
        [sample] = seaway_json("query", "--world", path, "--tick", tick, "--fraction", fraction,
                               "--at", f"{x},{z}")
        assert model == "buoy" and float(height) == sample["height"]
        assert abs(float(y) - float(height)) < 1.5 and abs(float(z) - 4) < 2
