"""The page of `watch --serve`, its server, and the view on a terminal."""

import contextlib
import http.client
import json
import os
import pty
import re
import socket
import subprocess
from pathlib import Path

import pytest

WATCH = [os.environ["SPIKEMINE"], "watch", "-", "--gap=0:5", "--min-count=3", "--window=2", "--max-lateness=0"]
ODD = "</script><img src=x>"


def rows(start, end, chain):
    """The channels of `chain`, 4 ms apart, five times a second."""
    moments = range(5 * start, 5 * end)
    return "".join(f"{i / 5 + 0.004 * place:.3f},{name}\n" for i in moments for place, name in enumerate(chain))


class Watch:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stderr.readline())[1])

    def send(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def request(self, path, method="GET", **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)) as connection:
            connection.request(method, path, headers=headers)
            return connection.getresponse().status


@pytest.fixture
def watch():
    command = [*WATCH, "--serve=0", "--episode", f"A (0,5] {ODD}"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        started = Watch(process)
        started.send("time_s,channel\n")
        yield started
        process.kill()


def test_the_page_follows_the_stream_and_labels_stay_text(browser, watch):
    address = f"http://127.0.0.1:{watch.port}/"
    first, second = f"A (0,5] {ODD} (0,5] B", "B (0,5] C"
    browser.driver.get(address)
    browser.wait_until(lambda: browser.text("#status") == "Waiting for spikes.")

    watch.send(rows(0, 4, ["A", ODD, "B"]))
    browser.wait_until(lambda: browser.texts("#leading td") == [first, "10", "0"])
    browser.wait_until(lambda: browser.texts("#triggers td") == [f"A (0,5] {ODD}", "20", "3.8"])
    assert ODD in browser.texts("#raster text")
    assert browser.one("#raster .spikes").get_attribute("d").count("M") == 60
    assert browser.one("#raster .marks").get_attribute("d").count("M") == 40
    browser.one("#leading tbody tr").click()
    browser.wait_until(lambda: first in browser.text("#raster figcaption"))
    assert browser.one("#raster .marks").get_attribute("d").count("M") == 60

    watch.send(f"{ODD},A\n" + rows(4, 20, "BC"))
    browser.wait_until(
        lambda: browser.texts("#leading td") == [second, "10", "0"] and "19.8 s" in browser.text("#totals")
    )
    assert browser.rows("#arrived") == [{"Episode": second, "Count": "5", "At (s)": "5.0"}]
    assert browser.rows("#gone") == [{"Episode": first, "Count": "5", "At (s)": "6.0"}]
    browser.wait_until(
        lambda: browser.driver.execute_script("return document.querySelector('.course').outerHTML").count("h0") == 15
    )
    assert "12" in browser.texts("#raster text")
    assert ODD in browser.text("#warnings li")
    assert browser.all("img") == []
    assert all(each.startswith(f"request for {address}") for each in browser.complaints())

    watch.process.stdin.close()
    browser.wait_until(lambda: "has probably ended" in browser.text("#status"))
    browser.driver.get("about:blank")
    browser.complaints()  # of the requests that found no server


def test_the_server_is_on_loopback_read_only_and_for_its_own_page(watch):
    tables = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
    assert re.findall(rf"(\w+):{watch.port:04X} \w+:0000 0A", tables) == ["0100007F"]
    own = f"localhost:{watch.port}"
    for path in "/", "/state":
        assert watch.request(path) == 200
        assert watch.request(path, Host=own, Origin=f"http://{own}") == 200
        for host in "elsewhere.invalid", f"localhost.invalid:{watch.port}", "":
            assert watch.request(path, Host=host) == 403
        for origin in "http://elsewhere.invalid", "null", "http://localhost:1":
            assert watch.request(path, Host=own, Origin=origin) == 403
        for method in "POST", "PUT", "DELETE":
            assert watch.request(path, method) == 405
    assert watch.request("/../README.md") == 404


def test_readers_that_stall_or_vanish_hold_nothing_up(watch):
    with contextlib.ExitStack() as readers:
        for request in b"", b"GET /sta", b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n":
            readers.enter_context(socket.create_connection(("127.0.0.1", watch.port))).sendall(request)
            with socket.create_connection(("127.0.0.1", watch.port)) as vanishing:
                vanishing.sendall(request)
        assert watch.request("/state") == 200
        out, _ = watch.process.communicate(rows(0, 4, ["A", ODD]), timeout=20)
    assert watch.process.returncode == 0
    assert sorted(json.loads(line)["type"] for line in out.splitlines()) == ["occurrence"] * 20 + ["window"] * 4


def test_a_terminal_gets_a_view_in_place_of_json():
    screen, terminal = pty.openpty()
    with subprocess.Popen([*WATCH, "-q"], stdin=subprocess.PIPE, stdout=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 1 << 16)
        process.stdin.write((rows(0, 4, "AB") + rows(4, 8, ["C", "\033[2J"])).encode())
        process.stdin.close()
        with contextlib.suppress(OSError):  # how a terminal says that its other end has closed
            while chunk := os.read(screen, 1 << 16):
                shown += chunk
    os.close(screen)
    assert b"waiting for spikes" in shown and b"\033[2J" not in shown
    last_drawing = re.split(r"\033\[\d+A", shown.decode())[-1]
    lines = [" ".join(line.split()) for line in re.sub(r"\033\[[?\d]*\w", "", last_drawing).splitlines()]
    assert lines[0] == "standard input 7.8 s 10 spikes/s 4 channels"
    assert lines[lines.index("count change leading") + 1] == r"10 C (0,5] \x1b[2J"
    assert lines[lines.index("count at gone") + 1] == "5 6.0 s A (0,5] B"
