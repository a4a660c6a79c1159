// A link's cross-correlogram against its null.

function drawCorrelogram(well, link) {
  const counts = unpack(link.bins);
  const windowBins = Math.round((link.window_ms[1] - link.window_ms[0]) / well.bin_ms);
  const edge = (bin) => link.window_ms[0] + (bin - link.bins_before) * well.bin_ms;
  const [first, end] = [link.bins_before, link.bins_before + windowBins];
  const level = link.expected / windowBins;
  const x = scale(edge(0), edge(counts.length), 66, 414);
  const y = scaleFromZero(
    Math.max(
      level,
      greatest(counts, (count) => count),
    ),
    446,
    56,
    8,
  );
  const bars = (from, to) =>
    `M${x(edge(from))} ${y(0)}` +
    `${Array.from(counts.subarray(from, to), (count, i) => `V${y(count)}H${x(edge(from + i + 1))}`).join("")}V${y(0)}z`;
  const dashed = { "stroke-dasharray": "5 3" };
  return drawing(
    426,
    516,
    "Cross-correlogram",
    label(
      x.from,
      10,
      [link.from, link.to].map((channel) => shortened(well.channels[channel].label, 20)).join(" → "),
      { anchor: "start", "font-size": 14, "font-weight": "bold" },
    ),
    svg("rect", { x: x.from, y: 28, width: 10, height: 10, fill: linkColour(link) }),
    label(x.from + 16, 33, "the link’s window", { anchor: "start" }),
    stroke(`M${x.from + 126} 33h21`, colours.ink, 1.4, dashed),
    label(x.from + 153, 33, "expected without a link", { anchor: "start" }),
    svg("rect", {
      x: x(edge(first)),
      y: y.to,
      width: tidy(x(edge(end)) - x(edge(first))),
      height: y.from - y.to,
      fill: linkColour(link),
      "fill-opacity": 0.1,
    }),
    svg("path", { d: bars(0, counts.length), fill: colours.faint }),
    svg("path", { class: "window", d: bars(first, end), fill: linkColour(link) }),
    x.low < 0 && stroke(`M${x(0)} ${y.from}V${y.to}`, colours.muted, 0.6),
    stroke(`M${x(edge(first - link.flank_bins))} ${y(level)}H${x(edge(end + link.flank_bins))}`, colours.ink, 1.4, {
      class: "null",
      ...dashed,
    }),
    leftAxis(y, x.from, ticks(y, 8, 1), `Pairs of spikes per ${plain(well.bin_ms)} ms`),
    bottomAxis(x, y.from, ticks(x, 8), "Delay from source to target (ms)"),
  );
}

/** Returns `show(link)`. */
function showCorrelogram(parent, well) {
  const show = figure(parent);
  return (link) => {
    const [source, target] = [link.from, link.to].map((channel) => well.channels[channel].label);
    show(
      drawCorrelogram(well, link),
      fileName(well, `correlogram-${source}-${target}`),
      `${target} fired ${link.window_ms.map(plain).join(" to ")} ms after ${source} in ${counted(link.observed, "pair")} of ` +
        `spikes, where ${rounded(link.expected)} are expected without a link. ` +
        "Choose another link in the network or the table.",
    );
  };
}
