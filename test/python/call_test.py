"""What every long call does: errors, progress, the GIL and Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading

import pytest

import spikemine
from spikemine import snp


def endless_search(**how):
    """It only ends when it is stopped."""
    snp.run(snp.generate("ring", size=1000), steps=2**32 - 3, device="cpu", threads=1, **how)


def test_errors_have_the_command_lines_messages(cli, sym26_file, tmp_path):
    (tmp_path / "bad.csv").write_text("time,channel\n0.1,A\nnever,B\n")
    for call, words in [
        (lambda: spikemine.read(tmp_path / "absent.csv"), ["info", tmp_path / "absent.csv"]),
        (lambda: spikemine.read(tmp_path / "bad.csv"), ["info", tmp_path / "bad.csv"]),
        (lambda: spikemine.count(sym26_file, "A (5,0] B"), ["count", sym26_file, "A (5,0] B"]),
        (lambda: snp.load(tmp_path / "bad.csv"), ["snp", "run", tmp_path / "bad.csv"]),
    ]:
        with pytest.raises(spikemine.InputError) as caught:
            call()
        assert cli.run(*words).stderr == f"spikemine: {caught.value}\n"


def test_an_absent_gpu_is_an_error():
    code = "import spikemine; spikemine.count({'A': [1]}, 'A', device='gpu')"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, capture_output=True, text=True
    )
    assert done.stderr.splitlines()[-1].startswith("spikemine.DeviceError: ")


def test_progress_goes_to_a_function_whose_exception_stops_the_work():
    def receive(line):
        raise RuntimeError(line, threading.current_thread())

    with pytest.raises(RuntimeError) as caught:
        endless_search(progress=receive)
    line, thread = caught.value.args
    assert "step" in line.lower()
    assert thread is threading.current_thread()


def test_other_threads_run_meanwhile_and_ctrl_c_stops_the_work():
    working = threading.Event()

    def interrupt():
        working.wait()
        os.kill(os.getpid(), signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        endless_search(progress=lambda line: working.set())
    signal.signal(signal.SIGINT, earlier)
    assert snp.run(snp.generate("chain", size=3)).halted


def test_progress_is_shown_if_asked_for_and_then_cleared(sym26, capsys, monkeypatch):
    monkeypatch.setattr("spikemine._call.QUIET_SECONDS", 0)
    spikemine.mine(sym26, gaps_ms=[(0, 5)], min_count=150)
    assert capsys.readouterr().err == ""
    spikemine.mine(sym26, gaps_ms=[(0, 5)], min_count=150, progress=True)
    *shown, blank, end = capsys.readouterr().err.split("\r")
    assert shown[-1].strip() and blank == " " * len(shown[-1]) and end == ""


def test_the_devices_are_the_command_lines(cli):
    found = spikemine.devices()
    expected = cli.json("devices")["devices"]
    assert [row | {"memory_mib": 0} for row in found.to_dict("records")] == [
        row | {"memory_mib": 0} for row in expected
    ]
    assert ("note" in found.attrs) == (len(found) == 1)
