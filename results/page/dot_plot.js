// One dot per well, by group.

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Sideways offsets that set dots of about one height next to each other, within `width`. */
function swarm(heights, width) {
  const pitch = 8.5;
  const levels = heights.map((height) => Math.round(height / pitch));
  const sizes = new Map();
  const places = levels.map((level) => sizes.set(level, (sizes.get(level) ?? 0) + 1).get(level) - 1);
  return levels.map((level, i) => (places[i] - (sizes.get(level) - 1) / 2) * Math.min(pitch, width / sizes.get(level)));
}

/** A group is { name, dots }, and a dot { value, hollow, title, open }. */
function drawDotPlot(groups, measureTitle, groupTitle) {
  const slot = clamp(860 / groups.length, 30, 170);
  const names = groups.map(({ name }) => shortened(name, 48));
  const nameWidth = 6.8 * greatest(names, (name) => name.length);
  const slanted = nameWidth > slot - 8;
  const left = Math.max(76, slanted ? 0.82 * 6.8 * names[0].length - slot / 2 : 0);
  const dots = groups.flatMap((group) => group.dots);
  const x = scale(0, groups.length, left, left + slot * groups.length);
  const y = scaleFromZero(
    greatest(dots, (dot) => dot.value),
    330,
    30,
    6,
  );
  const base = y.from + 10;
  const titleY = base + (slanted ? 0.58 * nameWidth + 32 : 38);

  const columns = groups.map((group, i) => {
    const centre = x(i + 0.5);
    const colour = colours.groups[groups.length <= colours.groups.length ? i : 0];
    const offsets = swarm(
      group.dots.map((dot) => y(dot.value)),
      slot * 0.8,
    );
    const reach = Math.min(36, slot * 0.4);
    return svg(
      "g",
      { class: "group" },
      group.dots.map((dot, j) =>
        svg(
          "circle",
          {
            class: "dot choosable",
            click: dot.open,
            cx: tidy(centre + offsets[j]),
            cy: y(dot.value),
            r: 3.6,
            fill: dot.hollow ? "#fff" : colour,
            "fill-opacity": 0.75,
            stroke: colour,
          },
          svg("title", {}, dot.title),
        ),
      ),
      stroke(
        `M${tidy(centre - reach)} ${y(median(group.dots.map((dot) => dot.value)))}h${tidy(2 * reach)}`,
        colours.ink,
        2,
        { class: "median", "pointer-events": "none" },
      ),
      label(centre, 10, `${slot > 50 ? "n = " : ""}${group.dots.length}`, { fill: colours.muted, "font-size": 11 }),
      stroke(`M${centre} ${base}v4`, colours.ink),
      label(centre, base + 15, names[i], slanted ? { anchor: "end", angle: -35 } : {}),
    );
  });
  const whole = dots.every((dot) => Number.isInteger(dot.value));
  return drawing(
    Math.ceil(x.to + 16),
    Math.ceil(titleY + 12),
    `${measureTitle} by ${groupTitle}`,
    columns,
    leftAxis(y, left, ticks(y, 6, whole ? 1 : 0), measureTitle, left - 67),
    stroke(`M${x.from} ${base}H${x.to}`, colours.ink),
    label((x.from + x.to) / 2, titleY, groupTitle, { class: "axis-title", "font-size": 13 }),
  );
}
