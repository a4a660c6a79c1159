// The report's methods paragraph, from the options in force. Those are texts, and empty when not given.

const options = data.options;

const preparationInWords = () => [
  `Spike trains were analysed with spikemine ${data.version}${isPlate ? ", each well on its own" : ""}.`,
  options.excluded_intervals > 0 && `Spikes in ${counted(options.excluded_intervals, "given interval")} were left out.`,
  options.invalid_intervals > 0 &&
    `The file marks ${counted(options.invalid_intervals, "interval")} as invalid or unobserved, which were left out.`,
  options.triggers > 0 &&
    options.exclude_after_triggers_ms > 0 &&
    `Spikes within ${options.exclude_after_triggers_ms} ms after a trigger were left out.`,
  options.span_s && `The recording was taken to last from ${options.span_s.replace(",", " to ")} s.`,
  data.has_noise &&
    "Moments at which many electrodes or wells fired in the same millisecond were left out as noise.",
];

/** The window test has one of its own. */
const leastEffect = Number(options.min_effect) || 1.4;

const modelInWords = () => [
  `Each cross-correlogram was modelled${options.max_delay_ms > 25.5 ? " in bins of at least 2 ms" : ""},`,
  "within and between bursts, as a slow level, low-rank modes shared by many",
  "channels, paths along other links, a smooth background learned from the well, and one causal kernel in each",
  "direction. Priors were learned from the other pairs. A link was reported at posterior odds of",
  `${plain(Math.max(1, 0.2 / options.alpha))} or more${Number(options.min_effect) > 0 ? ` and an effect of ${options.min_effect} either way` : ""},`,
  "unless a recorded relay or common source accounted for it. Findings that an unrecorded cell, one axon, a shared mode or a few",
  "seconds of the recording could explain were marked as in doubt, and were not counted.",
];

const windowTestInWords = () => [
  "An excitatory link is a window of 1, 2, 3 or 5 bins in which the cross-correlogram of two channels lies above each",
  `of its flanks, the 10 bins on either side, and at least ${leastEffect} times as high as its shoulders, the`,
  "nearest 4 bins of both flanks together. An inhibitory link is a window of up to 8 bins that lies",
  "below the lower of two flanks of 10 to 16 bins. Links that another parent of the target explained",
  "were removed. So were peaks 5 bins wide whose coupling (the count above the shoulders, over the geometric mean of",
  "the two spike counts) was under a quarter of the 95th percentile of the excitatory links.",
];

const sequencesInWords = () => [
  "A sequence was tested at every gap, the occurrences of the part before the gap",
  "against those of the part after it, with windows of 1 to 8 bins against the higher flank. It has the effect and",
  "p-value of its weakest gap.",
  `Up to ${fixed(Number(options.beam))} sequences of each size were extended for each 1,024 channels.`,
  "Steps that skipped a channel and channels that duplicated another were left out, and only maximal sequences are",
  "reported.",
];

function searchInWords() {
  const binWidths = [...new Set(data.wells.map((well) => plain(well.bin_ms)))];
  return [
    options.match_spikes &&
      `For the search of delays, each well with more than ${fixed(Number(options.match_spikes))} spikes was thinned ` +
        `at random to that number (seed ${options.seed}).`,
    `Delays from ${options.min_delay_ms} to ${options.max_delay_ms} ms were searched, in bins of`,
    `${binWidths.join(" or ")} ms.`,
    usesMethod("model") && modelInWords(),
    ran("links") && usesMethod("window") && windowTestInWords(),
    ran("links") && "Links describe spike timing and do not establish synapses.",
    ran("sequences") && sequencesInWords(),
    (ran("sequences") || usesMethod("window")) && [
      "In the test of a window, the effect is the observed count over that which the flanks predict, and had to be",
      `${leastEffect} or more either way. The p-value is a binomial tail bound, weakened for spikes that come in clumps,`,
      `with Bonferroni's correction at ${options.alpha} over all possible findings in a ${isPlate ? "well" : "recording"}.`,
      "Peaks and troughs that recurred at the opposite delay, as under a shared rhythm, were passed over.",
    ],
    options.controls > 0 &&
      `As a control, the analysis was repeated ${counted(Number(options.controls), "time")} with each ` +
        `channel shifted by up to 50 bins, anew every quarter second (seed ${options.seed}).`,
  ];
}

const methodsInWords = () =>
  [preparationInWords(), data.wells[0].bursts && activityMethodsInWords(options), searched && searchInWords(), "The command was:"]
    .flat(Infinity)
    .filter(Boolean)
    .join(" ");
