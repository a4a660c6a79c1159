import functools
import inspect
import itertools
import json
from html.parser import HTMLParser

import networkx as nx
import pytest
from matplotlib.figure import Figure

import spikemine
from spikemine._analysis_options import DEFAULTS

TABLES = [
    "sequences",
    "links",
    "wiring",
    "artefacts",
    "controls",
    "measures",
    "channels",
    "bursts",
    "pairs",
    "excluded",
]


@pytest.fixture(scope="module")
def analysis(sym26):
    return spikemine.analyze(sym26)


@pytest.mark.filterwarnings("ignore:more sequences are significant")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_delay_ms": 2, "max_delay_ms": 10, "alpha": 0.01, "min_effect": 2, "beam": 5},
        {"controls": 2, "match_spikes": 30_000, "seed": 7, "exclude_times_s": [(10, 20.5)]},
        {"span_s": (1, 50.5), "max_interval": (100, 250, 800, 50, 6), "network_burst_percent": 50, "keep_noise": True},
    ],
)
def test_the_tables_and_files_are_the_command_lines(cli, sym26_file, tmp_path, options):
    words = []
    for name, value in options.items():
        if name == "exclude_times_s":
            (value := tmp_path / "intervals.csv").write_text("10,20.5\n")
        words += ["--" + name.removesuffix("_ms").removesuffix("_s").replace("_", "-")]
        words += [] if value is True else [",".join(map(str, value)) if isinstance(value, tuple) else value]
    cli.output("analyze", sym26_file, *words, "-o", tmp_path / "program")
    found = spikemine.analyze(sym26_file, **options)
    found.save(tmp_path / "python")

    assert len(found.links) > 0
    for name in TABLES:
        cli.check_table(getattr(found, name), (tmp_path / "program" / f"{name}.csv").read_text())
    for file in (tmp_path / "program").iterdir():
        saved = (tmp_path / "python" / file.name).read_text()
        if file.name == "run.json":
            assert json.loads(saved)["wells"] == json.loads(file.read_text())["wells"] == found.wells.to_dict("records")
        else:
            assert saved == (found.to_html() if file.name == "report.html" else file.read_text())


def test_a_well_chosen_alone_keeps_the_duration_of_the_plate(cli, tmp_path):
    (path := tmp_path / "plate.csv").write_text("time_s,channel,well\n1,a,A1\n4,a,B1\n5,b,B1\n8,b,A1\n11,a,A1\n")

    def duration(recording):
        return spikemine.analyze(recording).wells["duration_s"].item()

    for source in path, spikemine.read(path), spikemine.read(path).to_frame():
        assert duration(spikemine.read(source, wells="B1")) == 10
        assert duration(spikemine.read(source, wells="B1", to_s=9)) == 7
    assert cli.json("analyze", path, "--well", "B1", "--to", 9, "-o", tmp_path / "out")["wells"][0]["duration_s"] == 7
    choices = [{"wells": "B1"}, {"exclude_channels": "b"}, {"from_s": 0}, {"from_s": 2}, {"to_s": 10}]
    for order in itertools.permutations(choices):
        assert duration(functools.reduce(lambda part, choice: spikemine.read(part, **choice), order, path)) == 4
    words = path, "--well", "B1", "--exclude-channels", "b", "--from", 2, "--to", 10
    assert cli.json("analyze", *words, "-o", tmp_path / "out")["wells"][0]["duration_s"] == 4
    assert cli.json("info", *words)["per_channel"][0]["rate_hz"] == 1 / 4


def test_only_the_chosen_steps_have_tables(sym26, analysis):
    found = spikemine.analyze(sym26, only=["links"], alpha=None)
    assert found.links.equals(analysis.links)
    assert found.wells["sequences"].isna().all()
    assert repr(found) == f"<Analysis: {len(found.links)} links>"
    with pytest.raises(AttributeError, match="not among `only`"):
        _ = found.sequences
    with pytest.raises(spikemine.InputError, match="must be some of measures"):
        spikemine.analyze(sym26, only="link")


def test_every_option_of_the_library_is_a_keyword_with_its_default():
    keywords = inspect.signature(spikemine.analyze).parameters
    assert {name: keywords[name].default for name in DEFAULTS} == DEFAULTS
    assert keywords["max_delay_ms"].default == 25


def test_saving_does_not_replace_the_recording(sym26, tmp_path):
    sym26.write(tmp_path / "links.csv")
    with pytest.raises(spikemine.InputError, match="will not be overwritten"):
        spikemine.analyze(tmp_path / "links.csv").save(tmp_path)


def test_empty_tables_have_the_types_of_full_ones(analysis):
    nothing = spikemine.analyze({"A": [1.0, 2.0]})
    assert len(nothing.links) == 0
    for name in ["sequences", "links", "artefacts", "controls", "pairs", "excluded", "wells"]:
        assert getattr(nothing, name).dtypes.equals(getattr(analysis, name).dtypes)


def test_the_graph_has_the_links(analysis):
    graph = analysis.to_networkx()
    assert isinstance(graph, nx.DiGraph) and len(graph) == 26
    links = analysis.links[["source", "target", "delay_ms"]].itertuples(index=False, name=None)
    assert set(graph.edges(data="delay_ms")) == set(links)


def test_a_notebook_gets_the_whole_report_in_a_frame(analysis):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)["srcdoc"]))
    parser.feed(analysis._repr_html_())
    assert tags == [("iframe", analysis.to_html())]


def test_the_network_is_drawn_a_well_at_a_time(plate):
    found = spikemine.analyze(plate)
    ax = Figure().add_subplot()
    assert found.plot_network(ax, well="B2") is ax
    assert sorted(text.get_text() for text in ax.texts) == sorted({*found.links["source"], *found.links["target"]})
    assert len(ax.patches) == (found.links["well"] == "B2").sum() > 0
    with pytest.raises(spikemine.InputError, match="name one of A1, B2"):
        found.plot_network(ax)


def test_a_raster_has_the_spikes_and_joins_an_episode():
    recording = spikemine.read({"A": [0.5, 1.0, 3.0], "B": [1.002, 1.5]})
    ax = recording.plot_raster(from_s=0.75, to_s=2, episode="A (0,5] B")
    spikes, joined = ax.lines
    assert spikes.get_xydata().tolist() == [[1.0, 0], [1.002, 1], [1.5, 1]]
    assert joined.get_xydata()[:-1].tolist() == [[1.0, 0], [1.002, 1]]
    assert ax.get_xlim() == (0.75, 2)


def test_labels_are_drawn_as_they_are(tmp_path):
    recording = spikemine.read({r"$\nonsense$": [1.0], "<b>": [2.0]})
    left, right = Figure().subplots(1, 2)
    recording.plot_raster(left)
    spikemine.analyze(recording).plot_network(right)
    left.figure.savefig(tmp_path / "both.png")
    for texts in left.get_yticklabels(), right.texts:
        assert {text.get_text() for text in texts} == {r"$\nonsense$", "<b>"}
