"""The figures of bursts, synchrony and order."""

import random
import re

import pytest
from browser import axis_titles, number, of_class
from recordings import MARKUP, analyze, read_csv, write_csv

LABELS = [MARKUP, *"bcdefghi"]


def waves(seed):
    """Forty bursts, which cross a grid of nine electrodes from its first label or, every fourth, from its last."""
    draw = random.Random(seed)
    for burst in range(40):
        for place, label in enumerate(LABELS):
            start = 1 + 3 * burst + 0.005 * (8 - place if burst % 4 == 3 else place)
            for _ in range(12):
                yield f"{start + draw.expovariate(25):.5f}", label, 200 * (place % 3), 200 * (place // 3)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("waves")
    rows = [(0, "b", 200, 0), *waves(1), (125, "b", 200, 0)]
    return analyze(folder, write_csv(folder / "waves.csv", ["time_s", "channel", "x_um", "y_um"], rows))


@pytest.fixture
def report(page, results):
    page.open(results / "report.html")
    return page


def test_the_words_agree_with_the_measures(report, results):
    [measures] = read_csv(results / "measures.csv")
    assert "has 40 network bursts" in report.text("#activity")
    assert f"(STTC) is {float(measures['sttc']):.2f}" in report.text("#activity")
    assert f"2 distinct orders. The commonest has 30 bursts, led by {MARKUP}, b, c." in report.text("#order")
    assert all(
        name in report.text("#methods") for name in ("Cutts and Eglen", "Eytan and Marom", "200 circular shifts")
    )
    assert report.all("#activity *, #order *, svg b") == []


def test_each_burst_is_shaded_by_its_order(report):
    report.press("#raster", "Show all")
    bands = of_class(report.save("#raster"), "bursts")
    assert [band.get("d").count("z") for band in bands] == [30, 10]
    assert bands[0].get("fill") != bands[1].get("fill")


def test_the_figures_are_saved_with_their_axes(report):
    assert axis_titles(report.save("#mean-burst")) == {"Spikes/s, all electrodes", "Time from the burst’s onset (ms)"}
    assert axis_titles(report.save("#sttc")) == {"Channel", "STTC"}
    assert axis_titles(report.save("#latency-map")) == {"x (µm)", "y (µm)", "Latency (ms)"}


def test_the_latency_map_shows_the_chosen_order(report, results):
    for order, name in ("1", "Order 1, of 30 bursts"), ("2", "Order 2, of 10 bursts"):
        report.pick("#order-section", name)
        shown = dict(re.fullmatch(r"(.*): (.*) ms", title).groups() for title in report.texts("#latency-map title"))
        rows = [row for row in read_csv(results / "orders.csv") if row["order"] == order]
        expected = {row["channel"]: float(row["latency_ms"]) for row in rows}
        assert {label: number(text) for label, text in shown.items()} == pytest.approx(expected, abs=0.06)
    report.pick("#order-section", report.texts("#order-section option")[2])
    assert "this one burst" in report.text("#latency-map figcaption")
