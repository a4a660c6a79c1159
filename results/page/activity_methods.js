// What the methods paragraph says of bursts, synchrony and order.

/** The values that the wells have, such as "5" or "4 to 5". */
function rangeOverWells(value) {
  const values = data.wells.map(value).filter((each) => each !== undefined);
  const [low, high] = [least(values, Number), greatest(values, Number)];
  return low === high ? `${low}` : `${low} to ${high}`;
}

function electrodeBurstsInWords({ max_interval, burst_spikes, burst_gap_ms }) {
  if (!max_interval) {
    return `A burst on one electrode was at least ${burst_spikes} spikes with intervals under ${burst_gap_ms} ms, as in Axion’s AxIS.`;
  }
  const [begin, end, gap, shortest, spikes] = max_interval.split(",");
  return [
    "Bursts on one electrode were found by the MaxInterval method (NeuroExplorer; Cotterill et al. 2016, J Neurophysiol",
    `116:306): they began with an interval under ${begin} ms, ended before one over ${end} ms, were merged if under`,
    `${gap} ms apart, and had at least ${shortest} ms and ${spikes} spikes.`,
  ];
}

const surgesInWords = (settings) =>
  `the pooled rate, smoothed by a Gaussian of SD ${settings.network_burst_smoothing_ms} ms, reached ` +
  `${settings.network_burst_ratio} times its median and 5 Poisson SDs above it`;

function networkBurstsInWords(settings) {
  const [{ bursts }] = data.wells;
  const size = `at least ${bursts.least_spikes} spikes on at least ${bursts.least_percent}%`;
  return bursts.rule === "rate"
    ? `A network burst was a time in which ${surgesInWords(settings)}, cut at a tenth of its height, with ${size} of the ` +
        `active electrodes; those under ${settings.network_burst_gap_ms} ms apart were merged.`
    : `A network burst was, by Axion’s rule, ${size} of the well’s electrodes, with intervals under ` +
        `${settings.network_burst_gap_ms} ms.`;
}

const synchronyInWords = (settings) => [
  "Synchrony is the spike time tiling coefficient (STTC; Cutts and Eglen 2014, J Neurosci 34:14288) within",
  `${settings.sttc_window_ms} ms. A pair of active electrodes was an edge, weighted by its STTC, if that was positive and`,
  `beat ${rangeOverWells((well) => well.sttc?.shifts)} circular shifts at p ≤ ${settings.sttc_alpha} (seed ${settings.seed}), after`,
  "MEA-NAP (Sit et al. 2024, Cell Rep Methods 4:100901). Graph measures follow Rubinov and Sporns 2010 (NeuroImage",
  "52:1059), with modules by the Louvain method (Blondel et al. 2008, J Stat Mech P10008).",
];

const orderMethodInWords = (settings) => [
  `The order of electrodes was taken from the rise of the bursts, where ${surgesInWords(settings)}.`,
  "An electrode’s lag is the mean rank of its spikes there less that of the others, and its latency the first quartile",
  "of their times less the well’s, both net of its firing between bursts. A well had an order if its lags passed a test",
  `that reverses whole bursts (p ≤ 0.01) or its bursts fell into distinct orders, and its latencies had an SD of at least`,
  `${settings.order_min_sd_ms} ms beyond their error.`,
];

const activityMethodsInWords = (settings) => [
  `An electrode was active if it had at least ${settings.min_spikes_per_min} spikes a minute.`,
  electrodeBurstsInWords(settings),
  networkBurstsInWords(settings),
  ran("measures") && [
    `A network spike (Eytan and Marom 2006, J Neurosci 26:8465) had more than`,
    `${rangeOverWells((well) => well.network_spike_threshold)} electrodes in a bin of ${settings.network_spike_bin_ms} ms.`,
  ],
  data.wells.some((well) => well.sttc) && synchronyInWords(settings),
  ran("order") && orderMethodInWords(settings),
];
