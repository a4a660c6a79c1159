// One dot per well, by group, and marked by its plate.

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The items by their `key`, as [key, items], in ascending order of these numbers. */
function sortedInto(items, key) {
  const lists = new Map();
  for (const item of items) {
    if (!lists.has(key(item))) lists.set(key(item), []);
    lists.get(key(item)).push(item);
  }
  return [...lists].sort(([a], [b]) => a - b);
}

/** A scale between ticks that holds zero and all `values`. */
function scaleAround(values, from, to, count) {
  const low = Math.min(0, least(values, Number));
  const high = Math.max(0, greatest(values, Number));
  if (low === 0) return scaleFromZero(high, from, to, count);
  const step = roundStep((high - low) / count);
  return scale(Math.floor(low / step) * step, Math.ceil(high / step) * step, from, to);
}

const markOutlines = ["m-3.2 -3.2h6.4v6.4h-6.4z", "m0 -4.4l4.2 7.4h-8.4z", "m0 -4.6l4.2 4.6l-4.2 4.6l-4.2 -4.6z"];
const distinctMarks = colours.groups.length * (markOutlines.length + 1);
const colourOf = (kind) => colours.groups[kind % colours.groups.length];

/** Each `kind` has its own colour and shape, until those run out. */
function mark(x, y, kind, { hollow, ...attributes } = {}, title = "") {
  const look = { fill: hollow ? "#fff" : colourOf(kind), "fill-opacity": 0.75, stroke: colourOf(kind), ...attributes };
  const outline = markOutlines[Math.floor((kind % distinctMarks) / colours.groups.length) - 1];
  const tip = title && svg("title", {}, title);
  return outline
    ? svg("path", { d: `M${tidy(x)} ${y}${outline}`, ...look }, tip)
    : svg("circle", { cx: tidy(x), cy: y, r: 3.6, ...look }, tip);
}

/** A key to the marks, in rows from height `top`. `entries` are [kind, name]. Gives it with its lower edge. */
function legend(title, entries, left, right, top) {
  if (entries.length === 0) return [null, top];
  const start = left + 6.8 * shortened(title, 24).length + 18;
  let [x, y] = [start, top + 8];
  const items = entries.map(([kind, name]) => {
    const text = shortened(name, 40);
    const width = 6.4 * text.length + 30;
    if (x > start && x + width > right) [x, y] = [start, y + 17];
    x += width;
    return [mark(x - width, y, kind), label(x - width + 9, y, text, { anchor: "start", "font-size": 11 })];
  });
  const heading = label(left, top + 8, shortened(title, 24), { anchor: "start", fill: colours.muted, "font-size": 11 });
  return [svg("g", { class: "legend" }, heading, items), y + 12];
}

/** Sideways offsets that set dots of about one height next to each other, within `width`. */
function swarm(heights, width) {
  const pitch = 8.5;
  const levels = heights.map((height) => Math.round(height / pitch));
  const sizes = new Map();
  const places = levels.map((level) => sizes.set(level, (sizes.get(level) ?? 0) + 1).get(level) - 1);
  return levels.map((level, i) => (places[i] - (sizes.get(level) - 1) / 2) * Math.min(pitch, width / sizes.get(level)));
}

/** The dots of one group, their median and their counts, in a column of width `slot`. */
function drawGroup(group, centre, slot, y) {
  const heights = group.dots.map((dot) => y(dot.value));
  const offsets = swarm(heights, slot * 0.8);
  const reach = Math.min(36, slot * 0.4);
  const small = { fill: colours.muted, "font-size": 11 };
  return [
    group.dots.map(({ kind, hollow, title, open }, i) =>
      mark(
        centre + offsets[i],
        heights[i],
        kind,
        { hollow, class: open ? "dot choosable" : "dot", click: open },
        title,
      ),
    ),
    group.dots.length > 0 &&
      stroke(`M${tidy(centre - reach)} ${tidy(median(heights))}h${tidy(2 * reach)}`, colours.ink, 2, {
        class: "median",
        "pointer-events": "none",
      }),
    label(centre, -4, `${slot > 50 ? "n = " : ""}${group.wells}`, { class: "count", ...small }),
    group.undefinedWells > 0 &&
      label(centre, 10, `+${group.undefinedWells}${slot > 80 ? " undefined" : ""}`, {
        ...small,
        class: "undefined",
        fill: colours.vermilion,
      }),
  ];
}

/**
 * Facets stand side by side on one axis. A facet is { name, groups }, a group { name, dots, wells, undefinedWells }, a
 * dot { value, kind, hollow, title, open }, and `key` is { title, entries }, as for `legend`.
 */
function drawDotPlot(facets, measureTitle, groupTitle, key) {
  const gap = 0.4;
  const groups = facets.flatMap((facet) => facet.groups);
  const slots = groups.length + gap * (facets.length - 1);
  const slot = clamp(860 / slots, 30, 170);
  const nameOf = (group) => shortened(group.name, 48);
  const nameWidth = 6.8 * greatest(groups, (group) => nameOf(group).length);
  const slanted = nameWidth > slot - 8;
  const left = Math.max(76, slanted ? 0.82 * 6.8 * nameOf(groups[0]).length - slot / 2 : 0);
  const values = groups.flatMap((group) => group.dots.map((dot) => dot.value));
  const x = scale(0, slots, left, left + slot * slots);
  const y = scaleAround(values, 330, 30, 6);
  const base = y.from + 10;
  const titleY = base + (slanted ? 0.58 * nameWidth + 32 : 38);

  let next = 0;
  const columns = facets.map((facet) => {
    const first = next;
    next += facet.groups.length + gap;
    const [from, to] = [x(first), x(next - gap)];
    return [
      facet.name && [
        svg("rect", { x: from, y: -36, width: tidy(to - from), height: 20, fill: colours.wash }),
        label((from + to) / 2, -26, shortened(facet.name, Math.max(4, (to - from) / 6.4)), { class: "facet" }),
      ],
      stroke(`M${from} ${base}H${to}`, colours.ink),
      facet.groups.map((group, i) => {
        const centre = x(first + i + 0.5);
        return svg(
          "g",
          { class: "group" },
          drawGroup(group, centre, slot, y),
          stroke(`M${centre} ${base}v4`, colours.ink),
          label(centre, base + 15, nameOf(group), slanted ? { anchor: "end", angle: -35 } : {}),
        );
      }),
    ];
  });
  const width = Math.ceil(Math.max(x.to + 16, key.entries.length > 0 ? 560 : 0));
  const [keyPicture, bottom] = legend(key.title, key.entries, left, width, titleY + 12);
  const top = facets[0].name ? 38 : 14;
  return drawing(
    width,
    Math.ceil(top + bottom),
    `${measureTitle} by ${groupTitle}`,
    svg(
      "g",
      { transform: `translate(0 ${top})` },
      y.low < 0 && stroke(`M${x.from} ${y(0)}H${x.to}`, colours.faint),
      columns,
      leftAxis(y, left, ticks(y, 6, values.every(Number.isInteger) ? 1 : 0), measureTitle, left - 67),
      label((x.from + x.to) / 2, titleY, groupTitle, { class: "axis-title", "font-size": 13 }),
      keyPicture,
    ),
  );
}
