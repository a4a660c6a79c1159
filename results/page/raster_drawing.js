// Draws a stretch of time: the population rate above the spikes, with a sequence's occurrences marked.

const rasterFrame = { width: 1000, left: 84, right: 984, rateTop: 8, rateBottom: 68, top: 82 };

/** More strokes than this make a page slow to answer and a file slow to open, so they become an image. */
const mostStrokes = 25000;

const timeScale = (from, to) => scale(from, to, rasterFrame.left, rasterFrame.right);

/** The summed rate of `trains` along the scale `x`, in about `bins` bins of a round width. */
function populationRate(trains, x, bins) {
  const width = Math.max(0.001, roundStep((x.high - x.low) / bins));
  const first = Math.floor(x.low / width);
  const rates = new Float64Array(Math.floor(x.high / width) - first + 1);
  for (const train of trains) {
    for (const time of timesWithin(train, (first - 1) * width, x.high + width)) {
      // The nudge keeps times that lie on an edge in one bin, whatever their rounding.
      const bin = Math.floor(time / width + 1e-6) - first;
      if (bin >= 0 && bin < rates.length) rates[bin] += 1 / width;
    }
  }
  const edge = (bin) => clamp(x((first + bin) * width), x.from, x.to);
  const outline = (y) =>
    `M${x.from} ${y(0)}${Array.from(rates, (rate, bin) => `V${y(rate)}H${edge(bin + 1)}`).join("")}V${y(0)}z`;
  return { width, most: greatest(rates, (rate) => rate), outline };
}

function spikeStrokes(trains, x, y) {
  const length = tidy(clamp((y(1) - y(0)) * 0.8, 1.4, 16));
  const d = trains.map((train, row) => {
    const top = tidy(y(row + 0.5) - length / 2);
    return Array.from(train, (time) => `M${x(time)} ${top}v${length}`).join("");
  });
  return stroke(d.join(""), colours.ink, sum(trains, (train) => train.length) > 3000 ? 0.7 : 1.1, { class: "spikes" });
}

/** Shades each pixel by its number of spikes, up to that of the fullest 2%. */
function spikeImage(trains, x, y) {
  const [width, height] = [x.to - x.from, y.to - y.from];
  const canvas = html("canvas", { width, height: Math.min(trains.length, 2 * height) });
  const counts = new Uint32Array(canvas.width * canvas.height);
  const perSecond = width / (x.high - x.low);
  trains.forEach((train, row) => {
    const line = Math.floor((row * canvas.height) / trains.length) * width;
    for (const time of train) ++counts[line + Math.min(width - 1, Math.floor((time - x.low) * perSecond))];
  });
  const filled = counts.filter((count) => count > 0).sort();
  const full = filled[Math.floor(filled.length * 0.98)];
  const image = new ImageData(canvas.width, canvas.height);
  const ink = [1, 3, 5].map((at) => parseInt(colours.ink.slice(at, at + 2), 16));
  counts.forEach((count, pixel) => {
    if (count === 0) return;
    image.data.set(ink, 4 * pixel);
    image.data[4 * pixel + 3] = 255 * (count / full) ** 0.7;
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const style = canvas.height < height ? "image-rendering: pixelated" : undefined;
  return imageOf(canvas, { class: "spikes", x: x.from, y: y.from, width, height, style });
}

/** A dot on each spike of each occurrence, joined up once there is room. `heights` has one for each member. */
function occurrenceMarks(occurrences, heights, x) {
  const dots = new Set();
  let joins = "";
  for (const times of occurrences) {
    const points = heights.map((y, i) => [x(times[i]), y]).filter(([at]) => at >= x.from && at <= x.to);
    for (const [at, y] of points) dots.add(`M${at.toFixed(1)} ${y}h0.01`);
    if (points.length > 1 && points.at(-1)[0] - points[0][0] > 3)
      joins += `M${points.map((point) => point.join(" ")).join("L")}`;
  }
  const size = joins ? 7 : dots.size > 1500 ? 3 : 5;
  const discs = (colour, width, name) =>
    stroke([...dots].join(""), colour, width, { class: name, "stroke-linecap": "round" });
  return svg(
    "g",
    {},
    discs("#fff", size + 2.5),
    stroke(joins, colours.vermilion, 1.2),
    discs(colours.vermilion, size, "marks"),
  );
}

/** Names as many rows as fit, the sequence's members first. */
function channelMarks(labels, memberRows, y) {
  const marks = [];
  const add = (row, attributes) => {
    const at = y(row + 0.5);
    if (marks.every(([other]) => Math.abs(other - at) >= 10.5))
      marks.push([at, labels[row], { "font-size": 11, ...attributes }]);
  };
  for (const row of memberRows) add(row, { fill: colours.vermilion, "font-weight": "bold" });
  const every = y(1) - y(0) >= 11 ? 1 : Math.ceil((18 * labels.length) / (y.to - y.from));
  for (let row = 0; row < labels.length; row += every) add(row, {});
  return marks;
}

/** A band over each of the `intervals`, wide enough to be seen. */
function bands(intervals, x, y, attributes) {
  const d = intervals
    .filter(([from, to]) => to > x.low && from < x.high)
    .map(([from, to]) => {
      const [left, right] = [Math.max(x.from, x(from)), Math.min(x.to, x(to))];
      return `M${left} ${y.from}H${Math.max(right, left + 0.5)}V${y.to}H${left}z`;
    });
  return d.length > 0 && svg("path", { d: d.join(""), ...attributes });
}

/** Blue, unless the well has several orders and a burst follows another than the first. */
const orderColour = (order) => [colours.blue, ...colours.groups.slice(2)][Math.max(0, order - 1)];

/** Behind the spikes, and in a strip above them, where dense ones cannot hide it. */
const burstBands = (bursts, x, y) =>
  [...new Set(bursts.map(({ order }) => order))].map((shown) => {
    const intervals = bursts.filter(({ order }) => order === shown).map(({ times }) => times);
    return [
      bands(intervals, x, y, { class: "bursts", fill: orderColour(shown), "fill-opacity": 0.2 }),
      bands(intervals, x, { from: y.from - 7, to: y.from - 2 }, { fill: orderColour(shown) }),
    ];
  });

/** `rows` are the channels to show from the top down, and `members` those of the sequence with these `occurrences`. */
function drawRaster({ names, trains, rows, members, occurrences, bursts, excluded, from, to }) {
  const { width, left, rateTop, rateBottom, top } = rasterFrame;
  const x = timeScale(from, to);
  const y = scale(0, rows.length, top, top + clamp(rows.length * 5, 200, 420));
  const rate = populationRate(trains, x, 900);
  const rateY = scaleFromZero(rate.most, rateBottom, rateTop, 4);
  const visible = rows.map((channel) => timesWithin(trains[channel], from, to));
  const asImage = sum(visible, (train) => train.length) > mostStrokes;
  const memberRows = members.map((channel) => rows.indexOf(channel));
  const picture = drawing(
    width,
    y.to + 48,
    "Raster and population rate",
    svg("path", { d: rate.outline(rateY), fill: colours.blue }),
    leftAxis(rateY, left - 4, ticks(rateY, 4), "Spikes/s"),
    burstBands(bursts, x, y),
    bands(excluded, x, y, { class: "excluded", fill: "#f7e7c1" }),
    (asImage ? spikeImage : spikeStrokes)(visible, x, y),
    occurrenceMarks(
      occurrences,
      memberRows.map((row) => y(row + 0.5)),
      x,
    ),
    leftAxis(
      y,
      left - 4,
      channelMarks(
        rows.map((channel) => names[channel]),
        memberRows,
        y,
      ),
      "Channel",
    ),
    bottomAxis(x, y.to + 4, ticks(x, 12), "Time (s)"),
  );
  return { picture, asImage, binWidth: rate.width };
}
