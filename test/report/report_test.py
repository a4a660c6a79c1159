import re

import pytest
from browser import axis_titles, number, of_class
from recordings import CHAINS, MARKUP, analyze, culture, read_csv, spikemine, write_csv, write_plate
from selenium.webdriver import ActionChains, Keys

PATHS = [" → ".join(channels) for channels, _, _ in CHAINS]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("culture")
    return analyze(folder, write_csv(folder / "<i>a culture.csv", ["time_s", "channel"], culture(1)), "--controls", 2)


@pytest.fixture
def report(page, results):
    page.open(results / "report.html")
    return page


def time_axis(page):
    """The first and last labelled times of the raster, and the x of each."""
    marks = page.all("#raster .stage .axis:last-of-type text:not(.axis-title)")
    return [
        (number(mark.text), number(re.findall(r"[\d.]+", mark.get_attribute("transform"))[0]))
        for mark in (marks[0], marks[-1])
    ]


def span(page):
    (first, _), (last, _) = time_axis(page)
    return last - first


def test_a_stray_request_or_an_error_is_noticed(browser, tmp_path):
    (tmp_path / "bad.html").write_text('<img src="other.png"><script>missing()</script>')
    browser.open(tmp_path / "bad.html")
    complaints = "\n".join(browser.complaints())
    assert re.search("request for .*other.png", complaints)
    assert "missing is not defined" in complaints


def test_the_words_agree_with_the_files(report, results):
    links = read_csv(results / "links.csv")
    assert f"2 repeating sequences and {len(links)} functional links" in report.text("#summary")
    assert "2 repeats" in report.text("#controls")
    assert "gave no sequences and no links" in report.text("#controls")
    assert "functional, not synaptic" in report.text("#network-section")
    assert re.search(r"analyze '.*/<i>a culture.csv' --controls 2 -o ", report.text("#command"))
    shown = [(row["Source"], row["Target"], number(row["Observed"])) for row in report.rows("#links")]
    assert shown == [(link["source"], link["target"], int(link["observed"])) for link in links]


def test_names_stay_text(report):
    assert report.text("h1") == "<i>a culture.csv"
    assert {row["Sequence"] for row in report.rows("#sequences")} == set(PATHS)
    assert MARKUP in [row["Source"] for row in report.rows("#links")]
    assert report.all("h1 *, td *, figcaption *, #summary *, #command *, svg b") == []
    assert MARKUP in "".join(report.save("#network").itertext())


def test_tables_sort_both_ways(report):
    for descending in (True, False):
        report.press("#links", "Delay (ms)")
        delays = [number(row["Delay (ms)"]) for row in report.rows("#links")]
        assert delays == sorted(delays, reverse=descending)
        assert delays[0] != delays[-1]


def test_the_raster_zooms_and_moves(report):
    report.press("#raster", "Show all")
    whole = span(report)
    assert whole >= 80
    report.press("#raster", "Zoom in")
    assert span(report) < whole / 2
    report.press("#raster", "Show all")
    # The plot is 900 pixels for 100 s, and its middle is 34 to the right of the drawing's.
    drag = ActionChains(report.driver, duration=0).move_to_element_with_offset(report.one("#raster .stage svg"), 34, 0)
    drag.click_and_hold().move_by_offset(90, 0).release().perform()
    assert [time for time, _ in time_axis(report)] == pytest.approx([50, 60], abs=1.1)
    ActionChains(report.driver, duration=0).move_to_element_with_offset(
        report.one(".overview"), -424, 0
    ).click().perform()
    assert [time for time, _ in time_axis(report)] == pytest.approx([0, 10], abs=1.1)


def test_a_chosen_sequence_is_marked_at_its_occurrences(report, results):
    second = read_csv(results / "sequences.csv")[1]
    recording = results.parent / "<i>a culture.csv"
    spikemine("count", recording, second["episode"], "--occurrences", results.parent / "occurrences.csv")
    expected = [float(row["time_s"]) for row in read_csv(results.parent / "occurrences.csv")]

    report.all("#sequences tbody tr")[1].send_keys(Keys.ENTER)
    report.press("#raster", "Show all")
    path = report.rows("#sequences")[1]["Sequence"]
    assert f"{path}: {second['count']} of its {second['count']} occurrences" in report.text("#raster figcaption")

    report.press("#raster", "Next occurrence")
    report.press("#raster", "Only the sequence’s channels")
    (first, left), (last, right) = time_axis(report)
    picture = report.save("#raster")
    dots = [float(x) for x in re.findall(r"M([\d.]+)", of_class(picture, "marks")[0].get("d"))]
    strokes = [float(x) for x in re.findall(r"M([\d.]+)", of_class(picture, "spikes")[0].get("d"))]
    size = int(second["size"])
    times = [first + (x - left) * (last - first) / (right - left) for x in dots[:size]]
    assert times == pytest.approx(expected[:size], abs=1e-4)
    assert all(min(abs(dot - stroke) for stroke in strokes) < 0.1 for dot in dots)


def test_a_chosen_link_shows_its_correlogram(report):
    report.all("#links tbody tr")[2].click()
    row = report.rows("#links")[2]
    assert f"{row['Source']} → {row['Target']}" in report.texts("#correlogram text")

    weakest = report.rows("#links")[-1]
    report.driver.execute_script("arguments[0].dispatchEvent(new Event('click'))", report.one("#network .link"))
    assert f"{weakest['Source']} → {weakest['Target']}" in report.texts("#correlogram text")
    assert report.texts("#links tr[aria-current=true] td")[:2] == [weakest["Source"], weakest["Target"]]

    # The window's bars add up to what was observed, and the null's level over them to what was expected.
    picture = report.save("#correlogram")
    ground, *tops, _ = map(float, re.findall(r"(?:^M[\d.]+ |V)([\d.]+)", of_class(picture, "window")[0].get("d")))
    level = float(re.match(r"M[\d.]+ ([\d.]+)", of_class(picture, "null")[0].get("d"))[1])
    top_tick = of_class(picture, "axis")[0][-2]
    per_pixel = number(top_tick.text) / (ground - float(re.findall(r"[\d.]+", top_tick.get("transform"))[1]))
    assert sum(ground - top for top in tops) * per_pixel == pytest.approx(number(weakest["Observed"]), abs=0.2)
    assert (ground - level) * len(tops) * per_pixel == pytest.approx(number(weakest["Expected"]), abs=0.2)
    assert axis_titles(picture) == {"Delay from source to target (ms)", "Pairs of spikes per 1 ms"}


def test_the_plate_map_opens_each_well(page, tmp_path):
    page.open(analyze(tmp_path, write_plate(tmp_path / "plate.csv", 1)) / "report.html")

    def open_well(name):
        page.one(f"[data-well={name}]").click()
        page.wait_until(lambda: page.text("#well h3") == f"Well {name}")

    assert page.text("#well h3") == "Well A1"
    open_well("A2")
    assert [row["Sequence"] for row in page.rows("#sequences")] == PATHS[1:]
    assert axis_titles(page.save("#network")) == {"x (µm)", "y (µm)"}
    assert axis_titles(page.save("#raster")) == {"Time (s)", "Channel", "Spikes/s"}
    open_well("B1")
    assert "No sequence and no functional link" in page.text("#well")
    assert page.one("#raster").is_displayed()
    assert not page.one("#sequences").is_displayed()
    open_well("B2")
    assert "no spikes" in page.text("#well")
    assert not page.one("#raster").is_displayed()
    page.pick("#plate", "Active channels")
    assert page.texts("[data-well] text") == ["9", "9", "9"]
    assert axis_titles(page.save("#plate")) == {"Active channels"}


@pytest.mark.parametrize(
    ("spikes", "words"), [([], "no spikes"), ([("-1.5", "a")], "No sequence"), (culture(2, []), "No sequence")]
)
def test_an_empty_result_says_so(page, tmp_path, spikes, words):
    page.open(analyze(tmp_path, write_csv(tmp_path / "quiet.csv", ["time_s", "channel"], spikes)) / "report.html")
    assert words in page.text("#summary")
    assert not page.one("#network-section").is_displayed()
    assert not re.search("NaN|undefined|Infinity|null", page.one("main").text)


@pytest.mark.parametrize("step", ["measures", "links", "sequences"])
def test_a_page_speaks_only_of_the_steps_that_ran(page, tmp_path, step):
    page.open(analyze(tmp_path, write_plate(tmp_path / "plate.csv", 1), "--only", step) / "report.html")
    shown = {"measures": "#measures", "links": "#links", "sequences": "#sequences"}
    assert [name for name, place in shown.items() if page.one(place).is_displayed()] == [step]
    assert ("functional link" in page.text("header")) == (step == "links")
    assert not re.search("NaN|undefined|Infinity|null", page.one("main").text)


def test_every_measure_is_shown(report, results):
    [row] = read_csv(results / "measures.csv")
    assert len(report.all("#measures dd")) == len(row) - 1
    assert report.texts("#measures dd")[0] == row["active_electrodes"]


def test_warnings_and_excluded_times_are_shown(page, tmp_path):
    recording = write_csv(tmp_path / "culture.csv", ["time_s", "channel"], culture(3))
    (tmp_path / "stimuli.csv").write_text("10,12\n")
    results = analyze(tmp_path, recording, "--exclude-times", tmp_path / "stimuli.csv", "--match-spikes", 99999)
    page.open(results / "report.html")
    assert "fewer spikes than --match-spikes" in page.text("#warnings")
    assert "1 given interval" in page.text("#methods")
    assert page.one("#raster .excluded").is_displayed()


def test_a_page_says_which_rows_it_leaves_out(page, tmp_path):
    copies = [(time, f"copy{i}") for time, _ in culture(4, [])[:100] for i in range(70)]
    results = analyze(tmp_path, write_csv(tmp_path / "copies.csv", ["time_s", "channel"], copies))
    assert len(read_csv(results / "artefacts.csv")) == 70 * 69 // 2
    page.open(results / "report.html")
    page.press("#artefacts", "Next")
    assert "Rows 6 to 10 of 2,000. This page holds the first 2,000 of 2,415" in page.text("#artefacts .pager")


def test_a_long_recording_gives_a_small_page(page, tmp_path):
    spikemine("generate", "culture", "--channels", 20, "--duration", "24h", "-o", tmp_path / "day.csv")
    results = analyze(tmp_path, tmp_path / "day.csv", "--max-delay", 5)
    assert (results / "report.html").stat().st_size < 10e6
    page.open(results / "report.html")
    page.press("#raster", "Show all")
    assert re.search(r"holds only the first [\d.]+ h of 24.0 h", page.text("#raster figcaption"))
    assert of_class(page.save("#raster"), "spikes")[0].tag.endswith("image")
