"""`compare` is held to SciPy, and to the command line."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import spikemine

pytestmark = pytest.mark.filterwarnings("ignore::spikemine.SpikemineWarning")

MEASURES = [f"m{i}" for i in range(8)]


def wells(seed, digits=None, **columns):
    """Noise, which has many ties if it is rounded to `digits`."""
    frame = pd.DataFrame(columns)
    values = np.random.default_rng(seed).normal(size=(len(frame), len(MEASURES)))
    return frame.join(pd.DataFrame(values if digits is None else values.round(digits), columns=MEASURES))


@pytest.mark.parametrize(("sizes", "digits"), [((4, 5), None), ((8, 30), None), ((12, 9), None), ((40, 60), 0)])
def test_independent_wells_get_the_p_of_mann_and_whitney(sizes, digits):
    frame = wells(1, digits, group=np.repeat(["a", "b"], sizes))
    found = spikemine.compare(frame, by="group").comparisons
    a, b = (frame.loc[frame.group == name, MEASURES] for name in "ab")
    assert list(found.p) == pytest.approx(stats.mannwhitneyu(b, a).pvalue)
    assert list(found.q) == pytest.approx(stats.false_discovery_control(found.p))


def test_plates_of_one_group_get_the_t_test_of_their_means():
    plates = np.repeat(range(7), [3, 9, 4, 6, 2, 8, 5])
    frame = wells(2, plate=plates, group=np.where(plates < 3, "a", "b"))
    found = spikemine.compare(frame, by="group").comparisons
    means = frame.groupby(["group", "plate"]).mean()
    expected = stats.ttest_ind(means.loc["b"], means.loc["a"])
    assert list(found.p) == pytest.approx(expected.pvalue)
    assert [*found.low, *found.high] == pytest.approx(np.ravel(expected.confidence_interval()))


@pytest.mark.parametrize(("count", "digits"), [(7, None), (48, None), (96, 0)])
def test_days_get_the_p_of_wilcoxon(count, digits):
    frame = wells(3, digits, well=[*range(count)] * 2, day=np.repeat([7, 14], count))
    found = spikemine.compare(frame.sample(frac=1, random_state=1), repeated="day").comparisons
    before, after = (frame.loc[frame.day == day, MEASURES].to_numpy() for day in (7, 14))
    assert list(found.p) == pytest.approx(stats.wilcoxon(after, before).pvalue)


def test_plates_that_change_differently_get_the_t_test_of_their_changes():
    frame = wells(4, plate=[*np.repeat(range(4), 8)] * 2, well=[*range(8)] * 8, day=np.repeat([7, 14], 32))
    frame[MEASURES] = frame[MEASURES].add(3 * frame.plate * (frame.day == 14), axis=0)
    found = spikemine.compare(frame, repeated="day").comparisons
    means = frame.groupby(["day", "plate"])[MEASURES].mean()
    assert list(found.p) == pytest.approx(stats.ttest_rel(means.loc[14], means.loc[7]).pvalue)


def hill(dose, start, plateau, ec50, slope):
    return plateau + (start - plateau) / (1 + (dose / ec50) ** slope)


@pytest.fixture
def dosed():
    frame = wells(5, compound="TTX", dose=np.repeat([0, 0.03, 0.1, 0.3, 1, 3, 10, 30], 4))
    frame[MEASURES] = frame[MEASURES].add(hill(frame.dose, 20, 5, 0.8, 1.3), axis=0)
    return frame


def test_a_dose_curve_is_that_of_least_squares(dosed):
    for fit in spikemine.compare(dosed, by="compound", dose="dose").doses.itertuples():
        percent = 100 * dosed[fit.measure] / dosed[fit.measure][dosed.dose == 0].median()
        expected, _ = optimize.curve_fit(hill, dosed.dose, percent, p0=[100, 20, 1, 1], bounds=(0, np.inf))
        assert [fit.start, fit.plateau, fit.ec50, fit.slope] == pytest.approx(expected, rel=2e-3)


def test_a_frame_gives_the_files_of_the_command(cli, dosed, tmp_path):
    dosed.loc[5, "m1"] = np.nan
    dosed.to_csv(tmp_path / "wells.csv", index=False)
    options = ["--by", "compound", "--dose", "dose", "--where", "dose!=30", "-o", tmp_path / "program"]
    cli.output("compare", tmp_path / "wells.csv", *options)
    found = spikemine.compare(dosed.set_index("compound"), by="compound", dose="dose", where="dose!=30")
    found.save(tmp_path / "python")
    for name in ("comparisons.csv", "doses.csv"):
        assert (tmp_path / "python" / name).read_text() == (tmp_path / "program" / name).read_text()
    assert found.comparisons.undefined.sum() == 1
    assert (tmp_path / "python/study.html").read_text() == found.to_html()


def test_a_bad_frame_is_refused_by_its_row(dosed):
    spoilt = dosed.astype({"m2": object})
    spoilt.loc[3, "m2"] = "low"
    with pytest.raises(spikemine.InputError, match='row 4 of the table: "low" is text'):
        spikemine.compare(spoilt, by="dose")
    with pytest.raises(spikemine.InputError, match='has no column "day"'):
        spikemine.compare(dosed, by="dose", where={"day": [7, 14]})


def test_a_batch_is_analysed_and_compared(plate, tmp_path):
    (tmp_path / "plates").mkdir()
    for name in ("one.csv", "two.csv"):
        plate.write(tmp_path / "plates" / name)
    layout = tmp_path / "layout.csv"
    layout.write_text("recording,well,group\none,A1,control\none,B2,drug\ntwo,A1,control\ntwo,B2,drug\n")
    with pytest.raises(spikemine.InputError, match="name a folder"):
        spikemine.analyze(tmp_path / "plates")
    batch = spikemine.analyze(tmp_path / "plates", layout=layout, output=tmp_path / "out", only="measures")
    assert list(batch.summary.group) == list(batch.measures.group) == ["control", "drug"] * 2
    assert batch.summary.links.isna().all()
    [row] = spikemine.compare(batch, by="group", measures="spikes").comparisons.itertuples()
    assert (row.n, row.plates, row.difference, row.test) == (2, 2, 0, "van_elteren")


def test_a_batch_takes_the_commands_options_for_reading_and_its_file_of_times(cli, plate, tmp_path):
    (tmp_path / "plates").mkdir()
    spikes = plate.to_frame()
    spikes = pd.DataFrame({"at": (spikes.time_s * 20_000).round(), "cell": spikes.channel, "well": spikes.well})
    for name in ("one.csv", "two.csv"):
        spikes.to_csv(tmp_path / "plates" / name, index=False)
    (times := tmp_path / "times.csv").write_text("recording,start_s,end_s\ntwo,2,5\n")
    words = "--columns", "time=at,channel=cell,well=well", "--sample-rate", 20_000, "--well", "B2", "--to", 10
    cli.output(
        "analyze", tmp_path / "plates", *words, "--exclude-times", times, "--only=measures", "-o", tmp_path / "a"
    )
    columns = {"time": "at", "channel": "cell", "well": "well"}
    reading = {"columns": columns, "sample_rate": 20_000, "wells": "B2", "to_s": 10}
    batch = spikemine.analyze(
        tmp_path / "plates", reading=reading, exclude_times_s=times, only="measures", output=tmp_path / "b"
    )
    cli.check_table(batch.measures, (tmp_path / "a/measures.csv").read_text())
    assert list(batch.summary.duration_s.round()) == [10, 7]
    alone = spikemine.analyze(tmp_path / "plates/one.csv", reading=reading, only="measures")
    assert alone.measures.sttc.item() == batch.measures.sttc[0]
    with pytest.raises(spikemine.InputError, match="reading has 'well'"):
        spikemine.analyze(tmp_path / "plates", reading={"well": "B2"}, output=tmp_path / "b")
    with pytest.raises(spikemine.InputError, match="a file is for a batch"):
        spikemine.analyze(plate, exclude_times_s=times)


@pytest.mark.shared
def test_published_features_get_the_p_of_scipy(shared):
    frame = pd.read_csv(shared / "studies/g2chvc/hvcfeatures.csv")
    found = spikemine.compare(frame, by="region", within="age", measures="corr").comparisons
    sides = [[own["corr"] for _, own in same.groupby("region")] for _, same in frame.groupby("age")]
    assert list(found.p) == pytest.approx([stats.mannwhitneyu(*two).pvalue for two in sides])
