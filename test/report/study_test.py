import random

import pytest
from browser import axis_titles, number, of_class
from recordings import MARKUP, read_csv, spikemine, write_csv

DOSES = [0, "3e-04", 0.001, 0.01, 0.1, 3, 10]
SCORE = f"score {MARKUP}"


@pytest.fixture(scope="module")
def wells(tmp_path_factory):
    """Two plates on three days. The compound named in markup silences its wells, and the other does nothing."""
    draw = random.Random(1)
    rows = []
    for plate in (1, 2):
        for well, (compound, dose) in enumerate((name, dose) for name in ("inert", MARKUP) for dose in DOSES * 2):
            left = 1 / (1 + float(dose) / 0.02) if compound == MARKUP else 1
            for day in (7, 14, 28):
                rate = plate * day * (left + draw.uniform(0, 0.1))
                rows.append(
                    (f"P{plate}", f"W{well}", compound, dose, day, rate, draw.gauss(0, 1) if left > 0.01 else "")
                )
    header = ["plate", "well", "compound", "dose", "day", "rate", SCORE]
    return write_csv(tmp_path_factory.mktemp("study") / "wells.csv", header, rows)


@pytest.fixture
def study(page, wells, tmp_path):
    def compare(*options):
        spikemine("compare", wells, *options, "-o", tmp_path)
        page.open(tmp_path / "study.html")
        assert page.all("b") == []
        return read_csv(tmp_path / "comparisons.csv")

    return compare


def groups_in(page):
    return [
        (group[-1].text, *(node.text for name in ("count", "undefined") for node in of_class(group, name)))
        for group in of_class(page.save("#plot"), "group")
    ]


def test_the_effects_and_the_table_are_those_of_the_file(page, study):
    rows = study("--by", "compound", "--control", "inert", "--within", "day")
    assert page.text("h1") == "compound, against inert"
    assert len(of_class(page.save("#overview"), "cell")) == len(rows) == 6
    assert len(page.all("#overview circle")) == sum(float(row["q"]) <= 0.05 for row in rows) == 3
    page.all("#overview .cell")[-1].click()
    assert axis_titles(page.save("#effects")) == {f"{MARKUP}, day 28 less inert (SD)"}
    assert SCORE in axis_titles(page.save("#plot"))
    shown = [number(row["Difference"]) for row in page.rows("#rows")]
    assert shown == pytest.approx([float(row["difference"]) for row in rows[3:]], rel=0.01)
    assert "van Elteren" in page.text("#methods")


def test_dots_are_marked_by_plate_and_follow_facets_and_filters(page, study):
    study("--by", "compound", "--control", "inert", "--within", "day")
    picture = page.save("#plot")
    assert [node.text for node in of_class(picture, "facet")] == ["day 7", "day 14", "day 28"]
    assert len({(dot[0].text[:2], dot.get("fill")) for dot in of_class(picture, "dot")}) == 2
    page.pick("#plot", "none")
    assert groups_in(page) == [(MARKUP, "n = 28"), ("inert", "n = 28")]
    assert len(page.all("#plot .dot")) == 3 * 56
    page.pick("#plot .filters", "P2")
    page.pick("#plot", SCORE)
    assert groups_in(page) == [(MARKUP, "n = 10", "+4 undefined"), ("inert", "n = 14")]
    page.pick("#plot", "dose")
    assert [name for name, *_ in groups_in(page)] == list(map(str, DOSES))


@pytest.mark.parametrize("options", [[], ["--by", "compound"], ["--by", "compound", "--baseline", "7"]])
def test_a_time_course_follows_each_well(page, study, options):
    study("--repeated", "day", "--measures", "rate", *options)
    picture = page.save("#course")
    assert axis_titles(picture) == {"rate", "day"}
    assert len(of_class(picture, "well-line")) == 56
    first, second, third = (float(dot.get("cx")) for dot in of_class(picture, "course")[0] if dot.get("cx"))
    assert (third - second) / (second - first) == pytest.approx(2, rel=0.01)


def test_a_dose_curve_is_drawn_only_where_it_was_fitted(page, study, tmp_path):
    study("--by", "compound", "--dose", "dose", "--within", "day")
    fits = [row for row in read_csv(tmp_path / "doses.csv") if (row["measure"], row["day"]) == ("rate", "14")]
    page.pick("#curves", "rate")
    page.pick("#curves", f"day 14, from {MARKUP}")
    fitted, flat = of_class(page.save("#curves"), "curve")
    assert [len(of_class(curve, "hill")) for curve in (fitted, flat)] == [1, 0]
    assert len(of_class(fitted, "dot")) == 24 + 8
    assert number(of_class(fitted, "fit")[0].text.split()[1]) == pytest.approx(float(fits[0]["ec50"]), rel=0.01)
    assert of_class(flat, "fit")[0].text == "no clear response"


def test_a_design_that_cannot_answer_says_why(page, study):
    rows = study("--by", "compound")
    assert {row["p"] for row in rows} == {""}
    assert "the same well is there twice" in page.text("#warnings")
    assert "same well twice" in page.text("#effects")
