"""The values that vendors and authors published, from the tables of `analyze` and each paper's own aggregation."""

import numpy as np
import pandas as pd
import pytest
import scipy.io
from numpy.testing import assert_allclose

import spikemine

pytestmark = [pytest.mark.shared, pytest.mark.filterwarnings("ignore:(by the rule max-gap|excluded times cut)")]


def assert_alike(ours, theirs):
    """The references compare doubles, so an interval that equals a limit falls either way there. Few do."""
    assert_allclose(ours, theirs, rtol=0.01)
    assert np.isclose(ours, theirs, rtol=1e-6, equal_nan=True).mean() > 0.8


def measured(recording, **options):
    return spikemine.analyze(recording, only="measures", **{"sttc_shifts": 20, **options})


def vendors_list(path, width):
    """It stands beside the recording's settings, and above its plate map."""
    rows = pd.read_csv(path, header=None, skiprows=1, names=range(30), dtype=str)
    rows = rows[rows[2].str.fullmatch(r"\d{5}\.\d+", na=False)]
    return rows.iloc[:, 2 : 2 + width].astype({2: float}).sort_values([3, 2])


def test_axions_bursts(shared):
    folder = shared / "studies/axion-vendor"
    bursts = measured(folder / "read8_spike_list.csv.gz").bursts

    ours = bursts[bursts["channel"] != ""].sort_values(["channel", "start_s"])
    theirs = vendors_list(folder / "read8_electrode_burst_list.csv.gz", 4)
    assert len(theirs) == 1590
    assert list(ours["channel"]) == list(theirs[3])
    assert_allclose(ours[["start_s", "spikes", "duration_s"]], theirs[[2, 4, 5]].astype(float), rtol=0, atol=8.1e-5)

    # The vendor omits the burst that the end of the file leaves open.
    ours = bursts[bursts["channel"] == ""].sort_values("start_s").iloc[:-1].sort_values(["well", "start_s"])
    theirs = vendors_list(folder / "read8_network_burst_list.csv.gz", 7)
    assert len(theirs) == 71
    assert list(ours["well"]) == list(theirs[3])
    columns = ["start_s", "spikes", "duration_s", "electrodes", "spikes_per_electrode_sd"]
    assert_allclose(ours[columns], theirs[[2, 4, 5, 6, 8]].astype(float), rtol=0, atol=8.1e-5)


def rounded_bursting(channels):
    """As the R package sjemea has them."""
    return pd.DataFrame(
        {
            "rate": (channels["bursts_per_min"] / 60).round(3) * 60,
            "duration": channels["burst_duration_s"].round(3),
            "percent": channels["percent_in_bursts"].round(3),
            "cv": channels["burst_interval_cv"].round(3),
        }
    )


# Each file's /recordingtime.
G2CHVC = {
    "C57_CTX_G2CEPHYS3_TC11_DIV11_D": (0, 911.1),
    "C57_CTX_G2CEPHYS3_TC21_DIV14_D": (0, 911.1),
    "C57_TC192_G2CEPHYS3_DIV11_C": (0, 911.1),
    "C57_TC193_G2CEPHYS3_DIV07_C": (0, 911.1),
    "CTX_TC51_G2CEPHYS3_DIV17_C": (0, 911.1),
    "TC103-NB-C57-DIV28_A": (0, 911.4),
    "TC190-DIV07_B": (0, 911.3),
}


@pytest.mark.parametrize(("name", "span"), G2CHVC.items())
def test_the_features_of_charlesworth_2015(shared, name, span):
    folder = shared / "studies/g2chvc"
    theirs = pd.read_csv(folder / "hvcfeatures.csv", index_col=0).loc[name]
    options = {"max_interval": (100, 250, 800, 50, 6), "sttc_window_ms": 5, "network_spike_electrodes": 10}
    found = measured(folder / f"{name}.h5", span_s=span, **options)
    channels, well = found.channels[found.channels["spikes"] > 0], found.measures.iloc[0]
    bursting = rounded_bursting(channels)

    ours = [*bursting[bursting > 0].median(), channels["rate_hz"].median(), channels["rate_in_bursts_hz"].median()]
    columns = ["burst.rate", "burst.dur", "spikes.in.bursts", "CV.IBI", "fir.rate", "burst.fir.rate"]
    assert_alike(np.nan_to_num(ours), theirs[columns].astype(float))
    assert well["sttc"] == pytest.approx(theirs["corr"], abs=5e-4)
    ours = [well["network_spikes_per_min"], *found.network_spikes[["electrodes", "duration_s"]].median()]
    assert_allclose(np.nan_to_num(ours), theirs[["num.n.s", "n.s.peak", "n.s.dur"]].astype(float), rtol=1e-6)


@pytest.mark.parametrize("day", ["05", "07", "12"])
def test_the_features_of_cotterill_2016(shared, day):
    path = shared / f"studies/epa-development/ON_20130807_MW1007-75_DIV{day}_001.h5"
    theirs = pd.read_csv(path.with_name("wells.csv")).query("recording == @path.name").set_index("well")
    recording = spikemine.read(path)
    end = recording.to_frame()["time_s"].max()
    found = measured(recording, span_s=(end - 900, end), max_interval=(100, 250, 800, 50, 6))
    channels = found.channels[found.channels["spikes"] > 0]
    wells = found.measures.set_index("well").loc[theirs.index]

    ours = rounded_bursting(channels).fillna({"duration": 0}).join(channels[["rate_hz", "rate_in_bursts_hz"]])
    ours = ours.groupby(channels["well"]).mean().loc[theirs.index]
    assert_alike(ours, theirs[["b.rate", "b.dur", "s.in.b", "cv.ibi", "fir.rate", "wb.fir.rate"]])
    assert_allclose(wells["sttc"], theirs["corr"], atol=2e-3)
    ours = wells[["network_spikes_per_min", "network_spike_electrodes", "network_spike_duration_s"]]
    assert_allclose(ours, theirs[["ns.rate", "ns.peak", "ns.dur"]], rtol=1e-6)


def test_the_features_of_the_epa_screen(shared):
    path = shared / "studies/epa-dose/ON_20140205_MW1007-26_DIV12_00_001.h5"
    theirs = pd.read_csv(path.with_name("ont_data_summary_AEfilt.csv"), nrows=168).query("DIV == 12").set_index("well")
    found = measured(path, burst_method="max-interval", keep_noise=True)
    wells = found.measures.set_index("well").loc[theirs.index]
    channels = found.channels[found.channels["is_active"]]

    assert len(theirs) > 40
    assert_allclose(wells[["active_electrodes", "active_rate_hz"]], theirs[["nAE", "meanfiringrate"]], rtol=1e-6)
    ours = rounded_bursting(channels).fillna(0).groupby(channels["well"]).mean().loc[theirs.index]
    assert_alike(ours.iloc[:, :3], theirs[["burst.per.min", "mean.dur", "per.spikes.in.burst"]])


@pytest.mark.parametrize("kind", ["non.bursting", "reg.bursting"])
def test_cotterills_scores_of_max_interval(shared, kind):
    folder = shared / "studies/cotterill"
    ours = measured(folder / f"{kind}_spikes.csv.gz", max_interval=(170, 300, 200, 10, 3)).channels
    theirs = pd.read_csv(folder / f"{kind}_results.csv").query("type == 'MI'").set_index("channel")
    theirs = theirs.loc[ours["channel"].astype(int)]
    assert len(theirs) == 100
    assert_allclose(ours[["bursts", "percent_in_bursts"]], theirs[["nbursts", "sib"]], atol=5.1e-4)


@pytest.mark.parametrize("window", [10, 25, 50])
def test_mea_naps_edges(shared, window):
    path = shared / "studies/mea-nap/NGN2_20230208_P1_DIV14_A2_OutputData.mat"
    stored = scipy.io.loadmat(path, simplify_cells=True)
    recording = spikemine.read(path, variables="bior1p5")
    pairs = measured(recording, span_s=(0, 600), sttc_window_ms=window, sttc_shifts=200).pairs
    first, second = (pd.Index(stored["channels"]).get_indexer(pairs[end].astype(int)) for end in ("first", "second"))
    theirs = np.nan_to_num(stored["adjMs"][f"adjM{window}mslag"])[first, second]
    # It counts twice a spike that is listed twice.
    is_plain = np.array(
        [len(set(times)) == len(times) for times in (np.ravel(each["bior1p5"]) for each in stored["spikeTimes"])]
    )

    assert np.count_nonzero(theirs) > 100
    assert_allclose(pairs["sttc"][theirs > 0], theirs[theirs > 0], atol=2e-3)
    exact = (theirs > 0) & is_plain[first] & is_plain[second]
    assert_allclose(pairs["sttc"][exact], theirs[exact], atol=1e-9)
    # It also keeps pairs that only tie with many of their shifts.
    assert (theirs[pairs["is_edge"]] > 0).mean() > 0.9


def test_most_wells_have_an_order_on_day_12(shared):
    found = spikemine.analyze(shared / "studies/epa-development/ON_20130807_MW1007-75_DIV12_001.h5", only="order")
    assert found.measures["has_order"].sum() >= 36
    assert found.measures["order_reliability"].median() > 0.7


def test_noise_is_left_out_and_the_links_stay(shared):
    with pytest.warns(spikemine.SpikemineWarning, match="noise: many"):
        plate = spikemine.analyze(shared / "studies/axion-noise/plate_noise_spike_list.csv.gz")
    noise = plate.excluded.query("well == ''")
    assert noise["start_s"].min() > 611
    assert noise["end_s"].max() < 615
    assert (plate.excluded["end_s"] - plate.excluded["start_s"]).sum() < 10
    assert len(plate.sequences) + len(plate.links) <= 40

    with pytest.warns(spikemine.SpikemineWarning, match="noise: many electrodes"):
        culture = spikemine.analyze(shared / "faults/glitches/with_60_glitches.csv")
    assert len(culture.excluded) == 60
    assert len(culture.links) == 3
    assert culture.artefacts.empty
