// When each electrode joins a burst: on the array, and in order. A latency is [channel, value, low, high] in ms.

/** From the 3rd percentile to the 97th, so that a stray electrode does not take all the colours. */
function latencyRange(latencies) {
  const values = latencies.map(([, value]) => value).sort((a, b) => a - b);
  const stray = Math.floor(0.03 * values.length);
  return [values[stray], Math.max(values.at(-1 - stray), values[stray] + 1)];
}

function drawLatencyMap(well, layout, latencies) {
  const key = scale(...latencyRange(latencies), 142, 422);
  const latencyOf = new Map(latencies.map(([channel, value]) => [channel, value]));
  const radius = tidy(clamp(layout.spacing * 0.34, 2.5, 16));
  const { names } = briefNames(well);
  const discs = [...layout.points].map(([channel, [cx, cy]]) => {
    const value = latencyOf.get(channel);
    const paint =
      value === undefined
        ? { fill: "none", stroke: colours.faint, r: tidy(radius * 0.6) }
        : { class: "latency", fill: rampColour((value - key.low) / (key.high - key.low)), r: radius };
    const text = `${well.channels[channel].label}${value === undefined ? "" : `: ${rounded(value)} ms`}`;
    return [
      svg("circle", { cx: tidy(cx), cy: tidy(cy), ...paint }, svg("title", {}, text)),
      layout.namesFit && layout.name(channel, names[channel], radius, true),
    ];
  });
  const bar = colourKey(key, 498, rampColour, ticks(key, 6), "Latency (ms)");
  return drawing(networkWidth, 550, "Latency map", layout.axes, discs, bar);
}

function drawLatencyOrder(well, latencies) {
  const sorted = [...latencies].sort((a, b) => a[1] - b[1]);
  const [first, last] = [sorted[0][1], sorted.at(-1)[1]];
  // The widest intervals may run off the edge.
  const margin = Math.max(1, 0.15 * (last - first));
  const x = scale(first - margin, last + margin, 84, 414);
  const y = scale(0, sorted.length, 6, 446);
  const [low, high] = latencyRange(latencies);
  const inside = (value) => x(clamp(value, x.low, x.high));
  const lines = sorted.map(([, value, from = value, to = value], row) => `M${inside(from)} ${y(row + 0.5)}H${inside(to)}`);
  const dots = sorted.map(([, value], row) =>
    svg("circle", {
      cx: x(value),
      cy: y(row + 0.5),
      r: tidy(clamp(220 / sorted.length, 1.5, 5)),
      fill: rampColour((value - low) / (high - low)),
    }),
  );
  const { names } = briefNames(well);
  const marks = channelMarks(
    sorted.map(([channel]) => names[channel]),
    [],
    y,
  );
  return drawing(
    426,
    y.to + 48,
    "Latencies in order",
    x.low < 0 && x.high > 0 && stroke(`M${x(0)} ${y.from}V${y.to}`, colours.faint),
    stroke(lines.join(""), sorted.length > 100 ? colours.faint : colours.muted, sorted.length > 100 ? 0.5 : 1.2),
    dots,
    leftAxis(y, x.from - 4, marks, "Channel"),
    bottomAxis(x, y.to + 4, ticks(x, 7), "Latency (ms)"),
  );
}

/** The middle spike of each channel that takes part in one burst. A wave outlasts the rise in rate that it makes. */
function latenciesWithin(trains, [from, to]) {
  const margin = (to - from) / 2;
  const spikes = trains.map((train) => timesWithin(train, from - margin, to + margin));
  const counts = spikes.map((times) => times.length).filter(Boolean);
  const fewest = sum(counts, (count) => count) / counts.length / 3;
  return spikes.flatMap((times, channel) =>
    times.length >= fewest ? [[channel, 1000 * (times[(times.length - 1) >> 1] - from)]] : [],
  );
}

/** What can be drawn: each order, and the bursts with most spikes. Those come first if there is no order. */
function latencyViews(well) {
  const orders = well.orders.map(({ bursts, latencies }, i) => ({
    name: well.orders.length > 1 ? `Order ${i + 1}, of ${counted(bursts, "burst")}` : `All ${fixed(bursts)} bursts`,
    latencies,
    caption:
      `When each electrode has fired a quarter of its spikes of a burst’s start, over ${counted(bursts, "burst")}. ` +
      "The well as a whole is at 0.",
    remark: "Lines are 95% confidence intervals.",
  }));
  const trains = well.channels.map((channel) => unpackTimes(channel.times));
  const singles = burstsOf(well)
    .map(({ times }) => ({ times, spikes: sum(trains, (train) => timesWithin(train, ...times).length) }))
    .sort((a, b) => b.spikes - a.spikes)
    .slice(0, 12)
    .map(({ times }) => ({
      name: `The burst at ${fixed(times[0], 1)} s`,
      latencies: latenciesWithin(trains, times),
      caption: "When each electrode has fired half of its spikes in and around this one burst, from the burst’s start.",
      remark: "One burst shows no more than itself.",
    }));
  const views = well.values.has_order ? [...orders, ...singles] : [...singles, ...orders];
  return views.filter(({ latencies }) => latencies.length > 1);
}

function showLatencies(mapParent, orderParent, well, views) {
  const places = electrodePlaces(well);
  const chooser = menu(
    "Show",
    views.map(({ name }) => name),
    (index) => draw(views[index]),
  );
  mapParent.hidden = !places;
  const showMap = figure(mapParent, places ? chooser : []);
  const showOrder = figure(orderParent, places ? [] : chooser);
  function draw({ latencies, caption, remark }) {
    if (places) {
      const picture = drawLatencyMap(well, arrayLayout(places), latencies);
      showMap(picture, fileName(well, "latency-map"), `${caption} Open circles took too little part.`);
    }
    const text = places ? `The same, from first to last. ${remark}` : `${caption} ${remark}`;
    showOrder(drawLatencyOrder(well, latencies), fileName(well, "latencies"), text);
  }
  draw(views[0]);
}
