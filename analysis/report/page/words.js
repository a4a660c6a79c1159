// The report's sentences.

const isPlate = data.wells.some((well) => well.name !== "");
const linkCount = (well) => well.excitatory_count + well.inhibitory_count;
const findingCount = (well) => well.sequence_count + linkCount(well);
const meanRate = (spikes, channels) => (channels > 0 && data.duration_s > 0 ? spikes / channels / data.duration_s : 0);
const pathOf = (well, channels) => channels.map((channel) => well.channels[channel].label).join(" → ");
const percent = (share) => `${Number((share * 100).toPrecision(6))}%`;
const fileName = (well, what) => [data.name, well?.name, what].filter(Boolean).join("-");

/** For figures: the channels' `names`, less any words that all share if they are long, and a `note` that says so. */
function briefNames(well) {
  const labels = well.channels.map((channel) => channel.label);
  const words = labels.map((text) => text.split(/([_ ]+)/));
  const shared = (at) => labels.length > 1 && words.every((each) => each.length > 2 && each.at(at) === words[0].at(at));
  let [before, after] = ["", ""];
  if (labels.some((text) => text.length > 6)) {
    while (shared(0) && shared(1)) before += words.map((each) => each.splice(0, 2))[0].join("");
    while (shared(-1) && shared(-2)) after = words.map((each) => each.splice(-2))[0].join("") + after;
  }
  const names = words.map((each) => shortened(each.join(""), 9));
  return { names, note: before || after ? `${names[0]} stands for ${labels[0]}.` : "" };
}

/** The headline figures of some wells, as [value, name]. */
function totals(wells) {
  const total = (value, noun) => [fixed(sum(wells, value)), plural(sum(wells, value), noun)];
  return [
    total((well) => well.spikes, "spike"),
    total((well) => well.channels.length, "active channel"),
    [
      `${rounded(
        meanRate(
          sum(wells, (well) => well.spikes),
          sum(wells, (well) => well.channels.length),
        ),
      )} Hz`,
      "mean rate",
    ],
    total((well) => well.sequence_count, "sequence"),
    total(linkCount, "functional link"),
  ];
}

function strongestInWords(well) {
  const [sequence] = well.sequences;
  const [link] = well.links;
  if (sequence) {
    return (
      `The strongest sequence, ${pathOf(well, sequence.channels)}, takes ` +
      `${fixed(
        sum(sequence.delays_ms, (delay) => delay),
        1,
      )} ms and occurs ${counted(sequence.count, "time")}.`
    );
  }
  if (!link) return "";
  return (
    `The strongest link, ${pathOf(well, [link.source, link.target])}, is ${link.kind}, ` +
    `with a delay of ${fixed(link.delay_ms, 1)} ms.`
  );
}

function findingsInWords(wells) {
  const total = (value) => sum(wells, value);
  if (total((well) => well.spikes) === 0) return "There are no spikes to analyse.";
  if (total(findingCount) === 0) {
    return (
      "No sequence and no functional link stands out from chance. That does not show that the cells are " +
      "unconnected: weak links need many spikes to be seen."
    );
  }
  const kinds =
    ` (${fixed(total((well) => well.excitatory_count))} excitatory, ` +
    `${fixed(total((well) => well.inhibitory_count))} inhibitory)`;
  const where = wells.length > 1 ? `, in ${wells.filter(findingCount).length} of ${wells.length} wells` : "";
  return (
    `The analysis found ${counted(
      total((well) => well.sequence_count),
      "repeating sequence",
    )} and ` +
    `${counted(total(linkCount), "functional link")}${total(linkCount) > 0 ? kinds : ""}${where}. ` +
    (wells.length === 1 ? strongestInWords(wells[0]) : "")
  );
}

function summaryInWords() {
  const parts = [findingsInWords(data.wells)];
  if (data.wells.some(findingCount)) {
    parts.push(
      `The chance of any false finding${isPlate ? " in a well" : ""} is held to ${percent(data.options.alpha)}.`,
    );
  }
  const artefacts = sum(data.wells, (well) => well.artefact_count);
  if (artefacts > 0) parts.push(`Suspected artefacts, listed apart: ${counted(artefacts, "pair")} of channels.`);
  return parts.join(" ");
}

function controlsInWords(wells) {
  const repeats = greatest(wells, (well) => well.controls.length);
  if (repeats <= 0) return "";
  const all = wells.flatMap((well) => well.controls);
  const total = (kind) =>
    counted(
      sum(all, (control) => control[`${kind}s`]),
      kind,
    );
  return (
    `Control: ${counted(repeats, "repeat")} with each channel shifted in time, which keeps bursts and destroys ` +
    `precise timing, gave ${total("sequence")} and ${total("link")}${repeats > 1 && all.some((control) => control.sequences + control.links > 0) ? " in all" : ""}.`
  );
}

/** What a table says when the page holds only the first `listed` of `found` rows. */
function cutInWords(listed, found, where) {
  return listed < found
    ? `This page holds the strongest ${fixed(listed)} of ${fixed(found)}; ${where} has them all.`
    : "";
}

function methodsInWords() {
  const options = data.options;
  const binWidth = data.wells[0].bin_ms;
  return [
    `Spike trains were analysed with spikemine ${data.version}${isPlate ? ", each well on its own" : ""}.`,
    options.excluded_intervals > 0 &&
      `Spikes in ${counted(options.excluded_intervals, "given interval")} were left out.`,
    options.after_triggers_ms > 0 && `Spikes within ${options.after_triggers_ms} ms after a trigger were left out.`,
    options.match_spikes !== null &&
      `Each well with more than ${fixed(options.match_spikes)} spikes was thinned at random to that number (seed ${options.seed}).`,
    `Delays from ${options.min_delay_ms} to ${options.max_delay_ms} ms were searched, in bins of ${plain(binWidth)} ms.`,
    "An excitatory link is a window of 1, 2, 3 or 5 bins in which the cross-correlogram of two channels lies above each",
    `of its flanks, the 10 bins on either side, and at least ${options.min_effect} times as high as its shoulders, the`,
    "nearest 4 bins of both flanks together. An inhibitory link is a window of up to 8 bins that lies",
    "below the lower of two flanks of 10 to 16 bins. The effect is the observed count over that which the flanks predict.",
    "The p-value is a binomial tail bound, weakened for spikes that come in clumps. Peaks and troughs that recurred at",
    "the opposite delay, as under a shared rhythm, were passed over. Links that another parent of the target explained",
    "were removed. So were peaks 5 bins wide whose coupling (the count above the shoulders, over the geometric mean of",
    "the two spike counts) was under a quarter of the 95th percentile of the excitatory links.",
    "A sequence was tested at every gap, the occurrences of the part before the gap",
    "against those of the part after it, with windows of 1 to 8 bins against the higher flank. It has the effect and",
    "p-value of its weakest gap.",
    `Up to ${fixed(options.beam)} sequences of each size were extended, and only maximal ones are reported.`,
    `The family-wise error rate was held to ${options.alpha} over all possible links and sequences in a`,
    `${isPlate ? "well" : "recording"} (Bonferroni), and a finding had to differ from expectation by a factor of`,
    `${options.min_effect} or more.`,
    options.controls > 0 &&
      `As a control, the analysis was repeated ${counted(options.controls, "time")} with each ` +
        `channel shifted by up to ${plain(50 * binWidth)} ms, anew every quarter second (seed ${options.seed}).`,
    "Links describe spike timing and do not establish synapses. The command was:",
  ]
    .filter(Boolean)
    .join(" ");
}
