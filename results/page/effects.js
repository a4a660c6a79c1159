// The effects of a study across its measures, in units of the wells' standard deviation.

const measureTitle = (row) => shortened(data.measures[measurePlaces.get(row.measure)].title, 44);
const standardised = (row, key) =>
  row[key] === null ? null : row.sd > 0 ? row[key] / row.sd : row[key] === 0 ? 0 : null;
const withInterval = (row) =>
  significant(row.difference) + (row.low === null ? "" : ` (${significant(row.low)} to ${significant(row.high)})`);

const groupName = (name) => (data.over_time === "paired" ? withHeading(tested.groups, name) : name);

function contrastName(row) {
  return [
    [groupName(row.group), data.dose && `${row.dose} ${row.unit}`].filter(Boolean).join(" ").trim(),
    panelName(row),
  ]
    .filter(Boolean)
    .join(", ");
}

/** For each group in each panel, its row for each measure. The table has them in the same order for every measure. */
const contrastCount = comparisons.length / data.measures.length;
const contrasts = sortedInto(comparisons.keys(), (i) => i % contrastCount).map(([, own]) =>
  own.map((i) => comparisons[i]),
);

/** Each measure's difference with its interval. */
function drawForest(rows) {
  const pitch = 21;
  const left = 16 + 6.6 * greatest(rows, (row) => measureTitle(row).length);
  const ends = rows.flatMap((row) => ["difference", "low", "high"].map((key) => Math.abs(standardised(row, key))));
  const reach = clamp(Math.ceil(greatest(ends, Number)), 1, 8);
  const x = scale(-reach, reach, left, left + 360);
  const place = (row, key) => x(clamp(standardised(row, key), -reach, reach));
  const base = 26 + pitch * rows.length;
  const texts = (y, cells, look) =>
    cells.map((text, i) => label(x.to + [20, 250, 320][i], y, text, { anchor: "start", ...look }));
  const lines = rows.map((row, i) => {
    const y = 34 + pitch * i;
    const colour = isDiscovery(row) ? (row.difference > 0 ? colours.vermilion : colours.blue) : colours.muted;
    const counts = [
      `${row.n}${row.undefined ? `+${row.undefined}` : ""}`,
      `${row.n_control}${row.undefined_control ? `+${row.undefined_control}` : ""}`,
    ];
    return svg(
      "g",
      { ...choosable(() => shownMeasure.choose(i)), class: "effect choosable" },
      svg("title", {}, row.note || row.test),
      svg("rect", { x: 0, y: y - pitch / 2, width: x.to + 420, height: pitch, fill: i % 2 ? "#fff" : "#f7f8fa" }),
      label(left - 10, y, measureTitle(row), { anchor: "end" }),
      standardised(row, "low") !== null && stroke(`M${place(row, "low")} ${y}H${place(row, "high")}`, colour, 1.6),
      standardised(row, "difference") !== null &&
        svg("circle", {
          cx: place(row, "difference"),
          cy: y,
          r: 4,
          fill: isDiscovery(row) ? colour : "#fff",
          stroke: colour,
        }),
      texts(y, [
        row.status === "ok" ? withInterval(row) : row.status.replaceAll("_", " "),
        chance(row.q),
        counts.join(", "),
      ]),
    );
  });
  return drawing(
    Math.ceil(x.to + 420),
    base + 46,
    "Effects",
    texts(12, ["Difference (95% interval)", "q", "Wells"], { fill: colours.muted }),
    lines,
    stroke(`M${x(0)} 23V${base}`, colours.faint),
    bottomAxis(
      x,
      base,
      ticks(x, 8),
      `${shortened(contrastName(rows[0]), 44)} less ${shortened(groupName(rows[0].control), 20)} (SD)`,
    ),
  );
}

/** The effect that gets the full colour, in standard deviations. */
const fullEffect = 2;

function effectCell(x, y, width, effect) {
  const fill = effect === null ? colours.wash : effect > 0 ? colours.vermilion : colours.blue;
  const strength = effect === null ? 1 : tidy(Math.min(Math.abs(effect) / fullEffect, 1));
  return svg("rect", {
    x: tidy(x),
    y,
    width: tidy(width - 1),
    height: 17,
    fill,
    "fill-opacity": strength,
    stroke: colours.wash,
  });
}

/** A cell for each measure and contrast. `choose` gets the places of both. */
function drawEffectMap(shown, choose) {
  const names = shown.map(([row]) => shortened(contrastName(row), 40));
  const left = 16 + 6.6 * greatest(shown[0], (row) => measureTitle(row).length);
  const overhang = 4.4 * greatest(names, (name) => name.length);
  const width = clamp((1000 - left - overhang) / shown.length, 15, 56);
  const top = 14 + Math.ceil(overhang);
  const bottom = top + 18 * shown[0].length;
  const columns = shown.map((rows, column) => [
    label(left + (column + 0.5) * width, top - 8, names[column], { anchor: "start", angle: -45, "font-size": 11 }),
    rows.map((row, i) =>
      svg(
        "g",
        { class: "cell choosable", click: () => choose(i, column) },
        svg(
          "title",
          {},
          `${names[column]}, ${measureTitle(row)}: ${row.p === null ? row.note : `${withInterval(row)}, q = ${chance(row.q)}`}`,
        ),
        effectCell(
          left + column * width,
          top + 18 * i,
          width,
          ["ok", "too_few_wells"].includes(row.status) ? standardised(row, "difference") : null,
        ),
        isDiscovery(row) &&
          svg("circle", { cx: tidy(left + (column + 0.5) * width - 0.5), cy: top + 18 * i + 8.5, r: 2.4 }),
        row.p === null && label(left + (column + 0.5) * width - 0.5, top + 18 * i + 8.5, "–", { fill: colours.muted }),
      ),
    ),
  ]);
  const key = [-2, -1, 0, 1, 2].map((effect, i) => [
    effectCell(left + 34 * i, bottom + 10, 34, effect),
    label(left + 34 * i + 16, bottom + 37, fixed(effect), { "font-size": 11 }),
  ]);
  return drawing(
    Math.ceil(Math.max(left + shown.length * width + overhang, left + 300)),
    bottom + 48,
    "Overview of effects",
    shown[0].map((row, i) => label(left - 10, top + 18 * i + 8.5, measureTitle(row), { anchor: "end" })),
    columns,
    key,
    label(left + 180, bottom + 19, "Difference (SD)", { anchor: "start", "font-size": 11 }),
  );
}

/** A menu of the stretches of `size` among `count` things, if there are several. `changed` gets the first one's place. */
function stretchMenu(title, count, size, changed, start = 0) {
  const starts = Array.from({ length: Math.ceil(count / size) }, (_, i) => i * size);
  const names = starts.map((first) => `${first + 1} to ${Math.min(first + size, count)}`);
  return starts.length > 1 && menu(title, names, (index) => changed(starts[index]), start / size);
}

function showEffects() {
  const names = contrasts.map(([row]) => contrastName(row));
  const first = comparisons.indexOf(strongest) % contrastCount;
  const chooser = menu("Group", names, (index) => drawContrast(index), first);
  const show = figure(byId("effects"), contrasts.length > 1 && chooser);
  function drawContrast(index) {
    chooser.lastChild.selectedIndex = index;
    show(
      drawForest(contrasts[index]),
      `Effects of ${names[index]}`,
      `Differences with 95% intervals, over the standard deviation of the wells; filled where q ≤ ${discoveryRate}. ` +
        "Wells are those of the group and of the control, and after + those with no value. A row chooses the measure of the other figures.",
    );
  }
  drawContrast(first);
  if (contrasts.length === 1) return;

  const mostColumns = 48;
  const showMap = figure(byId("overview"), stretchMenu("Groups", contrasts.length, mostColumns, drawMap));
  function drawMap(start) {
    const choose = (measure, column) => {
      drawContrast(start + column);
      shownMeasure.choose(measure);
    };
    showMap(
      drawEffectMap(contrasts.slice(start, start + mostColumns), choose),
      "Overview of effects",
      `Each group against its control. A dot marks q ≤ ${discoveryRate}, and a dash no test. A cell chooses its group and its measure.`,
    );
  }
  drawMap(0);
}
