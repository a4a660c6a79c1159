"""What the build makes of a machine's CUDA toolkit and card. Scripts stand in for nvcc and nvidia-smi."""

import os
import subprocess
from pathlib import Path

import pytest

PROBE = Path(__file__).parents[2] / "scripts/cmake/cuda.cmake"
KNOWN = {"11.8": "35 61 75 90", "12.0": "50 61 75 86 90", "13.0": "100 120 75 86 90"}


def probe(folder, release, cards="", wanted="native", compilers="g++ g++-12"):
    """The obstacle, or else the architectures and the host compiler. This nvcc takes only g++-12."""
    programs = {
        "nvidia-smi": f"printf '%s\\n' {cards}",
        "nvcc": f"""case $1,$2 in
            --version,) echo 'Cuda compilation tools, release {release}, V{release}.1' ;;
            --list-gpu-arch,) printf 'compute_%s\\n' {KNOWN[release]} ;;
            -ccbin,g++-12) ;;
            *) echo 'host_config.h:1: error: unsupported GNU version' >&2; exit 1 ;;
            esac""",
    }
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    (folder / "probe.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        include("{PROBE}")
        spikemine_probe_cuda(nvcc "{wanted}" "{folder}" {compilers})
        if(obstacle)
          message("${{obstacle}}")
        else()
          message("${{architectures}} ${{host_compiler}}")
        endif()""")
    path = {"PATH": f"{folder}:{os.environ['PATH']}"}
    run = subprocess.run(["cmake", "-P", folder / "probe.cmake"], env=path, check=True, capture_output=True, text=True)
    return run.stderr.strip()


@pytest.mark.parametrize(
    ("release", "cards", "wanted", "architectures"),
    [
        ("12.0", "8.6 8.6", "native", "86-real"),
        ("13.0", "6.1 12.0", "native", "120-real"),
        ("12.0", "12.0", "native", "90"),
        ("12.0", "", "native", "75-real;80-real;90"),
        ("13.0", "6.1", "", "75-real;80-real;90"),
        ("13.0", "", "75", "75"),
    ],
)
def test_it_builds_for_what_the_card_can_run(tmp_path, release, cards, wanted, architectures):
    assert probe(tmp_path, release, cards, wanted) == f"{architectures} g++-12"


def test_it_says_why_the_gpu_is_left_out(tmp_path):
    assert probe(tmp_path, "11.8", "7.5") == "nvcc is CUDA 11.8, and spikemine needs 12.0 or later"
    for release in ("12.0", "13.0"):
        assert probe(tmp_path, release, "6.1").startswith("the card is sm_61, and sm_75 is the oldest")
    refused = probe(tmp_path, "12.0", "7.5", compilers="g++ g++-13")
    assert refused == "nvcc cannot compile with g++ (error: unsupported GNU version)"
