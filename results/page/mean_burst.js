// The mean network burst.

function drawMeanBurst(bins) {
  const x = scale(bins[0][0], bins.at(-1)[0], 66, 520);
  const y = scaleFromZero(
    greatest(bins, ([, mean, sd]) => mean + sd),
    330,
    10,
    6,
  );
  const line = (points, height) => points.map(([time, ...rate]) => `${x(time)} ${y(height(...rate))}`).join("L");
  const above = line(bins, (mean, sd) => mean + sd);
  const below = line([...bins].reverse(), (mean, sd) => Math.max(0, mean - sd));
  return drawing(
    540,
    y.from + 44,
    "Mean network burst",
    svg("path", { d: `M${above}L${below}z`, fill: colours.blue, "fill-opacity": 0.16 }),
    stroke(`M${line(bins, (mean) => mean)}`, colours.blue, 2, { class: "mean", "stroke-linejoin": "round" }),
    leftAxis(y, x.from, ticks(y, 6), "Spikes/s, all electrodes"),
    bottomAxis(x, y.from, ticks(x, 8), "Time from the burst’s onset (ms)"),
  );
}

function showMeanBurst(parent, well) {
  const bins = well.bursts.mean.filter(([, mean]) => mean !== null);
  if (bins.length < 2) {
    parent.replaceChildren(html("p", { class: "note" }, "There is no network burst to average."));
    return;
  }
  figure(parent)(
    drawMeanBurst(bins),
    fileName(well, "mean-burst"),
    `The mean of ${counted(well.bursts.count, "network burst")}, in bins of ${plain(bins[1][0] - bins[0][0])} ms. ` +
      "The band is one SD.",
  );
}
