// Wells and their groups over time.

/** The factor that is the time, with the position of each of its levels; nothing if the study has none. */
function timeAxis() {
  if (data.over_time !== "none") return { factor: recorded.times ?? recorded.groups, positions: data.time_positions };
  const positionsOf = (factor) => factor.levels.map((name) => Number(name.replace(/^\p{L}+[ _]?/u, "") || NaN));
  const factor = tested.within.find(
    (each) =>
      /(^|[^a-z])(div|days?|age|weeks?|time)([^a-z]|$)/i.test(each.name) &&
      each.levels.length > 1 &&
      positionsOf(each).every(Number.isFinite),
  );
  return factor && { factor, positions: positionsOf(factor) };
}

/** A series is { name, rows }. With few enough wells, each has a thin line of its own. */
function drawCourses(series, measure, { factor, positions }, keyTitle) {
  const mostWellLines = 400;
  const rows = series.flatMap((each) => each.rows);
  const wellCount = new Set(rows.map(recorded.wellOf)).size;
  const hasWellLines = wellCount <= mostWellLines && wellCount < rows.length;
  const quartilesOf = (own) =>
    sortedInto(own, codeIn(factor)).map(([time, same]) => {
      const values = same.map(measure.value).sort((a, b) => a - b);
      const half = Math.ceil(values.length / 2);
      return { time, ends: [median(values.slice(0, half)), median(values.slice(-half))] };
    });
  const spreads = series.map((each) => (hasWellLines ? [] : quartilesOf(each.rows)));
  const y = scaleAround(
    hasWellLines ? rows.map(measure.value) : spreads.flat().flatMap(({ ends }) => ends),
    330,
    14,
    6,
  );
  const x = scale(least(positions, Number), greatest(positions, Number), 106, 780);
  const pointsOf = (own) =>
    sortedInto(own, codeIn(factor)).map(([time, same]) => [x(positions[time]), y(median(same.map(measure.value)))]);
  const line = (points) => `M${points.map((point) => point.join(" ")).join("L")}`;
  const wells = series.map(({ rows: own }, kind) =>
    sortedInto(hasWellLines ? own : [], recorded.wellOf).map(([, same]) =>
      stroke(line(pointsOf(same)), colourOf(kind), 1, { class: "well-line", "stroke-opacity": 0.22 }),
    ),
  );
  const medians = series.map(({ name, rows: own }, kind) =>
    svg(
      "g",
      { class: "course" },
      svg("title", {}, name),
      spreads[kind].map(({ time, ends }) =>
        stroke(`M${x(positions[time])} ${y(ends[0])}V${y(ends[1])}`, colourOf(kind), 6, { "stroke-opacity": 0.25 }),
      ),
      stroke(line(pointsOf(own)), colourOf(kind), 2.6),
      pointsOf(own).map(([across, up]) => mark(across, up, kind, { "fill-opacity": 1 })),
    ),
  );
  let lastMark = -Infinity;
  const marks = factor.levels
    .map((name, i) => [x(positions[i]), shortened(name, 14)])
    .filter(([position, name]) => position - lastMark > 7 * name.length + 8 && (lastMark = position));
  const entries = series.length > 1 ? series.map(({ name }, kind) => [kind, name]) : [];
  const [key, bottom] = legend(keyTitle, entries, 76, 820, 386);
  return drawing(
    830,
    Math.ceil(bottom),
    `${measure.name} over ${factor.name}`,
    wells,
    medians,
    leftAxis(y, 76, ticks(y, 6), measure.name),
    bottomAxis(x, 340, marks, factor.name),
    key,
  );
}

function showTimeCourse(axis) {
  const { groups, doses, plates, factors } = recorded;
  const dividing = data.over_time === "paired" ? plates : doses || groups;
  const start = new Map(doses ? [[groups, groups.levels.indexOf(strongest.group)]] : []);
  const offered = factors.filter((factor) => factor !== axis.factor && factor.levels.length > 1);
  const filter = filters(offered, () => draw(shownMeasure.place), start);
  const show = figure(byId("course"), measureMenu(), filter.element);
  function draw(place) {
    const measure = measureIn(recorded, place);
    const rows = recorded.rows.filter(filter.passes);
    const defined = rows.filter((row) => measure.value(row) !== null);
    const series = sortedInto(defined, codeIn(dividing)).map(([code, own]) => ({
      name: levelName(dividing, code),
      rows: own,
    }));
    const shown = series.length <= distinctMarks ? series : [{ name: "all", rows: defined }];
    show(
      defined.length > 0 ? drawCourses(shown, measure, axis, dividing.name) : notDrawn("No well has a value to plot."),
      `${measure.name} over ${axis.factor.name}`,
      sentences(
        "Thick lines join medians. Thin ones follow single wells; where those are too many, or were recorded once, bars span the quartiles.",
        shown !== series && `There are too many of ${dividing.name} to draw apart; a filter chooses one.`,
        defined.length < rows.length && `Not drawn: ${counted(rows.length - defined.length, "undefined value")}.`,
      ),
    );
  }
  shownMeasure.follow(draw);
}
