// The report's sentences.

const isPlate = data.wells.some((well) => well.name !== "");
const ran = (step) => data.steps.includes(step);
const searched = ran("links") || ran("sequences");
/** Those of the tables with a row for each well, but for any that no well has a value in. */
const wellColumns = [...data.columns.wells, ...(data.columns.measures ?? []), ...(data.columns.wiring ?? [])]
  .map((declared) => columnFrom(declared, (well) => well.values))
  .filter((column) => data.wells.some((well) => column.value(well) !== null));
const linkCount = (well) => well.values.links ?? 0;
const sequenceCount = (well) => well.values.sequences ?? 0;
const findingCount = (well) => sequenceCount(well) + linkCount(well);
const doubtedCount = (well) => well.sequence_rows + well.link_rows - findingCount(well);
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
  const total = (value, noun) => tally(sum(wells, value), noun);
  return [
    total((well) => well.values.spikes, "spike"),
    total((well) => well.channels.length, "active channel"),
    [
      `${rounded(
        meanRate(
          sum(wells, (well) => well.values.spikes),
          sum(wells, (well) => well.channels.length),
        ),
      )} Hz`,
      "mean rate",
    ],
    ran("sequences") && total(sequenceCount, "sequence"),
    ran("links") && total(linkCount, "functional link"),
  ];
}

function strongestInWords(well) {
  const sequence = well.sequences.find((each) => !each.doubt);
  const link = well.links.find((each) => !each.doubt);
  if (sequence) {
    return (
      `The strongest sequence, ${pathOf(well, sequence.channels)}, takes ` +
      `${fixed(
        sum(sequence.delays_ms.split(" "), Number),
        1,
      )} ms and occurs ${counted(sequence.count, "time")}.`
    );
  }
  if (!link) return "";
  return (
    `The strongest link, ${pathOf(well, [link.from, link.to])}, is ${link.kind}, ` +
    `with a delay of ${fixed(link.delay_ms, 1)} ms.`
  );
}

function findingsInWords(wells) {
  const total = (value) => sum(wells, value);
  if (total((well) => well.values.spikes) === 0) return "There are no spikes to analyse.";
  if (!searched) return "";
  const doubted = total(doubtedCount) > 0 ? `In doubt, and listed last: ${counted(total(doubtedCount), "finding")}.` : "";
  if (total(findingCount) === 0 && doubted) return `No finding is free of doubt. ${doubted}`;
  if (total(findingCount) === 0) {
    const sought = [ran("sequences") && "sequence", ran("links") && "functional link"].filter(Boolean);
    return (
      `No ${sought.join(" and no ")} stands out from chance. That does not show that the cells are ` +
      "unconnected: weak links need many spikes to be seen."
    );
  }
  const kinds =
    ` (${fixed(total((well) => well.excitatory_count))} excitatory, ` +
    `${fixed(total((well) => linkCount(well) - well.excitatory_count))} inhibitory)`;
  const where = wells.length > 1 ? `, in ${wells.filter(findingCount).length} of ${wells.length} wells` : "";
  const found = [
    ran("sequences") && counted(total(sequenceCount), "repeating sequence"),
    ran("links") && `${counted(total(linkCount), "functional link")}${total(linkCount) > 0 ? kinds : ""}`,
  ].filter(Boolean);
  return [`The analysis found ${found.join(" and ")}${where}.`, wells.length === 1 && strongestInWords(wells[0]), doubted]
    .filter(Boolean)
    .join(" ");
}

function summaryInWords() {
  const parts = [findingsInWords(data.wells)];
  if (data.wells.some(findingCount)) {
    parts.push(errorRateInWords());
  }
  const artefacts = sum(data.wells, (well) => well.artefact_count);
  if (artefacts > 0) parts.push(`Suspected artefacts, listed apart: ${counted(artefacts, "pair")} of channels.`);
  return parts.join(" ");
}

function controlsInWords(wells) {
  const repeats = greatest(wells, (well) => well.controls.length);
  if (repeats <= 0) return "";
  const all = wells.flatMap((well) => well.controls);
  const yields = ["sequence", "link"]
    .filter((kind) => ran(`${kind}s`))
    .map((kind) => [sum(all, (control) => control[`${kind}s`]), kind]);
  const inAll = repeats > 1 && yields.some(([count]) => count > 0) ? " in all" : "";
  return (
    `Control: ${counted(repeats, "repeat")} with each channel shifted in time, which keeps bursts and destroys ` +
    `precise timing, gave ${yields.map(([count, kind]) => counted(count, kind)).join(" and ")}${inAll}.`
  );
}

/** What a table says when the page holds only the first `listed` of `found` rows. */
function cutInWords(listed, found, where) {
  return listed < found
    ? `This page holds the first ${fixed(listed)} of ${fixed(found)}; ${where} has them all.`
    : "";
}
