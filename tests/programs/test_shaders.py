"""The shader's dialects, under the reference compiler."""

import subprocess

import pytest

from conftest import BUILD, SOURCE

USE = "sw_surface(sw_waves(rest, 0.0), SW_DEEP, rest).position"


def spirv(tmp_path, text, *options):
    (tmp_path / "water.vert").write_text(text)
    done = subprocess.run(["glslangValidator", "-H", *options, "water.vert"],
                          cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "WARNING" not in done.stdout, done.stdout
    return done.stdout


def test_the_hlsl_compiles_and_keeps_its_precise_operations(tmp_path):
    include = (BUILD / "shaders/seaway.hlsl").read_text()
    main = f"float4 main(float2 rest : POSITION) : SV_Position {{ return float4({USE}, 1); }}"
    assert "NoContraction" in spirv(tmp_path, include + main, "-V", "-D", "-e", "main")


@pytest.mark.parametrize("version", ["330", "450", "320 es"])
def test_the_glsl_compiles(tmp_path, version):
    include = (SOURCE / "shaders/seaway.glsl").read_text()
    main = f"layout(location = 0) in vec2 rest; void main() {{ gl_Position = vec4({USE}, 1); }}"
    code = spirv(tmp_path, f"#version {version}\n{include}{main}", "-G", "--auto-map-bindings")
    assert ("NoContraction" in code) == (version != "330")
