"""The installed files, the packages and bash completion."""

import json
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def output(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def check_that_it_mines(program):
    spikes = "time_s,channel\n1.000,A\n1.002,B\n2.000,A\n2.004,B\n3.000,A\n3.009,B\n"
    found = output(program, "mine", "-", "--gap=0:5", "--min-count=2", "--format=json", input=spikes, env={})
    assert json.loads(found)["episodes"][-1] == {"channels": ["A", "B"], "gaps_ms": [[0, 5]], "count": 2}


def check_that_it_finds_its_web_server(program):
    command = [program, "watch", "-", "--gap=0:5", "--min-count=2", "--serve=0"]
    assert "http://127.0.0.1:" in output(*command, input="", env={}, stderr=subprocess.STDOUT)


def needed_libraries(program):
    return set(re.findall(r"NEEDED +(\S+)", output("objdump", "-p", program)))


def test_the_public_headers_are_installed_and_need_no_others(prefix):
    public = sorted(f"spikemine/{header.name}" for header in ROOT.glob("*/include/spikemine/*"))
    include = prefix / "include"
    assert sorted(str(header.relative_to(include)) for header in include.rglob("*.*")) == public
    for header in public:
        for included in re.findall(r'#include [<"](.*)[>"]', (include / header).read_text()):
            assert included in public or re.fullmatch("[a-z_]+", included)


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_deb_depends_on_what_it_loads_and_mines(build, tmp_path):
    output("cpack", "-G", "DEB", "-B", tmp_path, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd", cwd=build)
    (package,) = tmp_path.glob("*.deb")
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    program = tmp_path / "root/usr/bin/spikemine"
    check_that_it_mines(program)
    check_that_it_finds_its_web_server(program)
    assert (tmp_path / "root/usr/share/bash-completion/completions/spikemine").is_file()

    depends = {each.split()[0] for each in output("dpkg-deb", "--field", package, "Depends").split(",")}
    provided = {Path(file).name for file in output("dpkg-query", "--listfiles", *depends).splitlines()}
    assert needed_libraries(program) <= provided


def test_the_archive_needs_only_the_c_library_and_mines(build, built_with, tmp_path):
    if not built_with("PORTABLE"):
        pytest.skip("only the portable build makes an archive")
    output("cpack", "-G", "TGZ", "-B", tmp_path, cwd=build)
    (package,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(package) as archive:
        archive.extractall(tmp_path)
    (program,) = tmp_path.glob("spikemine-*/bin/spikemine")
    check_that_it_mines(program)
    check_that_it_finds_its_web_server(program)
    assert {re.match("lib[^.]+|ld", name)[0] for name in needed_libraries(program)} <= {"libc", "libm", "ld"}


def complete(prefix, line):
    """What Tab offers at the end of the line, given without the program's name."""
    script = """
        source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _spikemine "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"
    """
    file = prefix / "share/bash-completion/completions/spikemine"
    return output("bash", "-c", script, file, prefix / "bin/spikemine", *line.split(" ")).split()


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("co", "compare count convert"),
        ("s", "snp"),
        ("--v", "--version"),
        ("snp ", "run explore numbers check language accepts matrix convert generate"),
        ("snp explore --max-d", "--max-depth"),
        ("mine a.csv --repeats --ou", "--output"),
        ("mine a.csv --device ", "auto cpu gpu both"),
        ("mine a.csv --engine = p", "ptpe"),
        ("snp convert a.pli --input-format pl", "plingua"),
        ("generate ", "sym26 culture"),
        ("mine ", ""),
        ("mine a.csv -o ", ""),
        ("mine a.csv --from -", ""),
        ("nonsense --", ""),
    ],
)
def test_completion(prefix, line, offers):
    assert complete(prefix, line) == offers.split()
