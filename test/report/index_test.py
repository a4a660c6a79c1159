import pytest
from browser import axis_titles, number, of_class
from recordings import MARKUP, analyze, read_csv, write_csv, write_plate

ODD_NAME = "week 2 #50%?.csv"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    plates = [write_plate(folder / name, seed) for seed, name in enumerate(["week 1.csv", ODD_NAME])]
    (folder / "broken.h5").write_bytes(b"\x89HDF\r\n\x1a\n")
    groups = {"A1": "control", "A2": "control", "B1": MARKUP, "B2": MARKUP}
    rows = [
        (plate.name, well, group, age)
        for plate, age in zip(plates, (7, 14), strict=True)
        for well, group in groups.items()
    ]
    layout = write_csv(folder / "layout.csv", ["recording", "well", "group", "age"], rows)
    return analyze(folder, *plates, folder / "broken.h5", "--layout", layout, status=2)


@pytest.fixture
def index(page, results):
    page.open(results / "index.html")
    return page


def dots_by_group(page):
    return [(group[-1].text, len(of_class(group, "dot"))) for group in of_class(page.save("#plot"), "group")]


def test_the_table_is_the_summary(index, results):
    summary = read_csv(results / "summary.csv")
    shown = [(row["Recording"], row["Well"], row["group"], row["Links"].strip("–")) for row in index.rows("#rows")]
    assert shown == [(row["recording"], row["well"], row["group"], row["links"]) for row in summary]
    [failed] = [row for row in summary if row["status"] == "error"]
    assert failed["message"] in index.text("#errors")
    assert "broken.h5" not in index.texts("#rows a")
    assert index.all("#rows b") == []


def test_wells_are_plotted_by_the_chosen_group_and_measure(index):
    assert dots_by_group(index) == [(MARKUP, 4), ("control", 4)]
    index.pick("#plot", "age")
    index.pick("#plot", "Spikes")
    index.press("#plot", "Include wells with too few spikes, or none")
    assert dots_by_group(index) == [("7", 3), ("14", 3)]
    picture = index.save("#plot")
    assert axis_titles(picture) == {"Spikes", "age"}
    spikes = [number(dot[0].text.split(": ")[-1]) for dot in of_class(picture, "dot")]
    heights = [-float(dot.get("cy")) for dot in of_class(picture, "dot")]
    assert [height / spikes[0] for height in spikes] == pytest.approx(
        [(h + 330) / (heights[0] + 330) for h in heights], rel=1e-3
    )


def test_the_measures_can_be_plotted(index, results):
    index.pick("#plot", "Active electrodes")
    shown = sorted(number(dot[0].text.split(": ")[-1]) for dot in of_class(index.save("#plot"), "dot"))
    assert shown == sorted(int(n) for row in read_csv(results / "measures.csv") if (n := row["active_electrodes"]))


def test_a_row_and_a_dot_open_their_well(index):
    row = [(row["Recording"], row["Well"]) for row in index.rows("#rows")].index((ODD_NAME, "A2"))
    index.one(f"#rows tbody tr:nth-child({row + 1}) td:nth-child(2) a").click()
    index.wait_until(lambda: index.text("#well h3") == "Well A2")
    assert index.text("h1") == ODD_NAME
    index.driver.back()
    index.pick("#plot", "Spikes")
    index.one("#plot .dot").click()
    index.wait_until(lambda: index.text("#well h3") == "Well B1")
    assert index.text("h1") == "week 1.csv"


def test_without_a_layout_wells_are_grouped_by_recording(page, results, tmp_path):
    page.open(analyze(tmp_path, results.parent / "week 1.csv", results.parent / ODD_NAME) / "index.html")
    assert dots_by_group(page) == [("week 1.csv", 4), (ODD_NAME, 4)]


def test_a_well_that_was_recorded_twice_counts_once(index):
    assert index.texts("#plot .count") == ["n = 2", "n = 2"]
    index.pick("#plot .filters", "14")
    assert dots_by_group(index) == [(MARKUP, 2), ("control", 2)]
