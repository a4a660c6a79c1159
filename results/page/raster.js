// The raster's controls: zooming, the strip that shows the whole recording, and stepping through occurrences.

const shortestView = 0.02;

/** Where a pointer is along a drawing of the raster's width. */
function pointerX(event, node) {
  const box = node.getBoundingClientRect();
  return clamp(((event.clientX - box.left) * rasterFrame.width) / box.width, rasterFrame.left, rasterFrame.right);
}

/** Calls `moved(start, now, ended)` throughout each drag over `node`. */
function onDrag(node, moved) {
  let start = null;
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = pointerX(event, node);
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => start !== null && moved(start, pointerX(event, node), false));
  node.addEventListener("pointerup", (event) => start !== null && moved(start, pointerX(event, node), true));
  node.addEventListener("lostpointercapture", () => (start = null));
}

/** The whole recording's rate, with a tick for each occurrence and a frame around the view. */
function overviewStrip(trains, whole, centreOn) {
  const rate = populationRate(trains, whole, 900);
  const marks = stroke("", colours.vermilion, 1);
  const frame = svg("rect", { y: 1, height: 34, fill: colours.blue, "fill-opacity": 0.12, stroke: colours.blue });
  const node = fill(
    drawing(
      rasterFrame.width,
      36,
      "The whole recording",
      svg("rect", { x: whole.from, y: 1, width: whole.to - whole.from, height: 34, fill: colours.wash }),
      svg("path", { d: rate.outline(scale(0, rate.most || 1, 28, 3)), fill: "#97a2ae" }),
      label(whole.from - 11, 18, "Overview", { anchor: "end", fill: colours.muted, "font-size": 11 }),
      marks,
      frame,
    ),
    { class: "overview screen-only choosable" },
    [],
  );
  onDrag(node, (_, now) => centreOn(whole.valueAt(now)));
  return {
    node,
    frame: (from, to) => fill(frame, { x: whole(from), width: Math.max(1, whole(to) - whole(from)) }, []),
    mark: (occurrences) =>
      marks.setAttribute("d", [...new Set(occurrences.map(([time]) => `M${Math.round(whole(time))} 29v5`))].join("")),
  };
}

function rasterCaption({ asImage, binWidth }, remarks) {
  const { from_s, to_s, last_spike_s } = data.raster;
  return [
    `Above, the rate of all channels together, in bins of ${binWidth < 1 ? `${fixed(binWidth * 1000)} ms` : `${fixed(binWidth)} s`}.`,
    asImage ? "Below, spikes are too many to draw singly, and darker means more." : "Below, a stroke for each spike.",
    ...remarks,
    data.options.match_spikes && "The raster and the page’s totals are of the thinned spikes; the measures are of all.",
    last_spike_s > to_s &&
      `To stay small, this page holds only the first ${duration(to_s - from_s)} of ` +
        `${duration(last_spike_s - from_s)}; the analysis used all of it.`,
    "Drag across the raster to zoom, or along the overview to move.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Returns `mark(sequence)`. */
function showRaster(parent, well) {
  const trains = well.channels.map((channel) => unpackTimes(channel.times));
  const bursts = burstsOf(well);
  const excluded = [data.raster.excluded, well.noise].flatMap((packed) => unpackGroups(packed, 2));
  const { names, note } = briefNames(well);
  const whole = timeScale(data.raster.from_s, Math.max(data.raster.to_s, data.raster.from_s + shortestView));
  let [from, to] = [whole.low, whole.high];
  let sequence = null;
  let occurrences = [];
  let visited = -1;
  let membersOnly = false;

  function view(centre, length) {
    length = clamp(length, shortestView, whole.high - whole.low);
    from = clamp(centre - length / 2, whole.low, whole.high - length);
    to = from + length;
    draw();
  }
  const zoom = (factor) => () => view((from + to) / 2, (to - from) * factor);
  const inView = (times) => times.at(-1) >= from && times[0] <= to;

  /** Steps from the occurrence last visited or, if the view has left it, from the view. */
  function visit(step) {
    if (occurrences.length === 0) return;
    const stillThere = visited >= 0 && inView(occurrences[visited]);
    const ahead = Math.max(
      0,
      occurrences.findIndex((times) => times.at(-1) >= from),
    );
    visited = ((stillThere ? visited + step : ahead + Math.min(step, 0)) + occurrences.length) % occurrences.length;
    const times = occurrences[visited];
    view((times[0] + times.at(-1)) / 2, Math.max(0.05, 4 * (times.at(-1) - times[0])));
  }

  const overview = overviewStrip(trains, whole, (time) => view(time, to - from));
  const show = figure(
    parent,
    [
      button("Zoom in", zoom(1 / 3)),
      button("Zoom out", zoom(3)),
      button("Show all", zoom(Infinity)),
      well.sequences.length > 0 && [
        html(
          "span",
          { class: "group" },
          button("Previous occurrence", () => visit(-1)),
          button("Next occurrence", () => visit(1)),
        ),
        html(
          "span",
          { class: "group" },
          checkbox("Only the sequence’s channels", false, (checked) => {
            membersOnly = checked;
            draw();
          }),
        ),
      ],
    ],
    overview.node,
  );

  function draw() {
    const members = sequence?.channels ?? [];
    const rows = membersOnly ? [...new Set(members)] : trains.map((_, channel) => channel);
    const seen = occurrences.filter(inView);
    const drawn = drawRaster({ names, trains, rows, members, occurrences: seen, bursts, excluded, from, to });
    const band = svg("rect", { class: "screen-only", height: "100%", fill: colours.blue, "fill-opacity": 0.12 });
    fill(drawn.picture, { cursor: "crosshair" }, [band]);
    onDrag(drawn.picture, (start, now, ended) => {
      const x = timeScale(from, to);
      fill(band, { x: Math.min(start, now), width: ended ? 0 : Math.abs(now - start) }, []);
      if (ended && Math.abs(now - start) > 3)
        view(x.valueAt((start + now) / 2), Math.abs(x.valueAt(now) - x.valueAt(start)));
    });
    const marked =
      sequence &&
      `Dots mark ${pathOf(well, members)}: ${fixed(seen.length)} of its ${counted(sequence.count, "occurrence")}.`;
    const shaded =
      bursts.length > 0 && `Network bursts are shaded${well.values.orders > 1 ? ", in a hue for each order" : " blue"}.`;
    const leftOut = excluded.length > 0 && "Yellow bands were left out of the analysis.";
    show(drawn.picture, fileName(well, "raster"), rasterCaption(drawn, [shaded, marked, note, leftOut]));
    overview.frame(from, to);
  }

  // At first, a stretch in which bursts and single spikes can both be seen.
  const secondsFor = (spikes) =>
    ((whole.high - whole.low) * spikes) /
    Math.max(
      1,
      sum(trains, (train) => train.length),
    );
  const length = Math.max(clamp(secondsFor(15000), 1, 60), secondsFor(1000));
  const firstBurst = bursts[0]?.times[0] ?? whole.low;
  view(firstBurst > whole.low + length ? firstBurst : whole.low, length);

  return (chosen) => {
    sequence = chosen;
    occurrences = unpackGroups(chosen.occurrences, chosen.channels.length);
    visited = -1;
    overview.mark(occurrences);
    if (occurrences.length > 0 && !occurrences.some(inView)) view(occurrences[0][0], to - from);
    else draw();
  };
}
