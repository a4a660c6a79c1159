// The figure of wells by group, with its facets and filters. A factor is { name, levels, codes }, and a row a number.

const levelName = (factor, code) => factor.levels[code] ?? "(not given)";
/** A number needs its heading, as in "day 7". */
const withHeading = (factor, name) => (/^\d/.test(name) ? `${factor.name} ${name}` : name);
const codeIn = (factor) => (row) => (factor.codes[row] < 0 ? factor.levels.length : factor.codes[row]);
const notDrawn = (reason) => drawing(640, 40, reason, label(0, 20, reason, { anchor: "start" }));
const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** The key to the plates of these rows; empty if they are one, or too many to tell apart. */
function plateKey(plates, rows) {
  const entries = sortedInto(rows, codeIn(plates)).map(([code]) => [code, levelName(plates, code)]);
  return { title: plates.name, entries: entries.length > 1 && plates.levels.length <= distinctMarks ? entries : [] };
}

/** A menu for each factor, and `passes(row)`. `start` has the level, by factor, that is chosen at first. */
function filters(factors, changed, start = new Map()) {
  const chosen = factors.map((factor) => start.get(factor) ?? -1);
  const menus = factors.map((factor, i) =>
    menu(
      shortened(factor.name, 30),
      ["all", ...factor.levels.map((name) => shortened(name, 40))],
      (index) => {
        chosen[i] = index - 1;
        changed();
      },
      chosen[i] + 1,
    ),
  );
  return {
    element: menus.length > 0 && html("div", { class: "tools filters" }, "Show only:", menus),
    passes: (row) => factors.every((factor, i) => chosen[i] < 0 || factor.codes[row] === chosen[i]),
  };
}

/**
 * `wells` has `rows`, `factors`, `plates`, a `wellOf(row)` that the recordings of a well share, and `dotOf(row)`, its
 * { name, hollow, open }. A measure is { name, value(row), show(value) }. `view` has the `by` and the `facet` to start
 * with, the `only` for `filters`, further `tools`, and may have `keeps(row)` and a `caption`.
 * Returns `draw(measure)`, which without one draws the last again.
 */
function showWellPlot(parent, wells, view) {
  const mostColumns = 60;
  const { factors, plates, wellOf, dotOf } = wells;
  const names = factors.map(({ name }) => name);
  let { by = factors[0], facet } = view;
  let measure;
  const filter = filters(
    factors.filter((factor) => factor.levels.length > 1),
    () => draw(),
    view.only,
  );
  const chooseBy = (index) => {
    by = factors[index];
    draw();
  };
  const chooseFacet = (index) => {
    facet = factors[index - 1];
    draw();
  };
  const tools = [
    view.tools,
    menu("by", names, chooseBy, factors.indexOf(by)),
    menu("Facets", ["none", ...names.map((name) => `by ${name}`)], chooseFacet, factors.indexOf(facet) + 1),
  ];
  const show = figure(parent, tools, filter.element);
  const wellsIn = (rows) => new Set(rows.map(wellOf)).size;

  function groupOf([code, rows], place, key) {
    const defined = rows.filter((row) => measure.value(row) !== null);
    const dots = defined.map((row) => {
      const { name, ...dot } = dotOf(row);
      const kind = key.entries.length > 0 ? plates.codes[row] : place;
      return { ...dot, kind, value: Number(measure.value(row)), title: `${name}: ${measure.show(measure.value(row))}` };
    });
    return {
      name: levelName(by, code),
      dots,
      wells: wellsIn(defined),
      undefinedWells: wellsIn(rows) - wellsIn(defined),
    };
  }

  function draw(chosen = measure) {
    measure = chosen;
    const rows = wells.rows.filter((row) => filter.passes(row) && (view.keeps?.(row) ?? true));
    const key = plateKey(plates, rows);
    const colour = (code) => (by.levels.length <= colours.groups.length ? code % colours.groups.length : 0);
    let room = mostColumns;
    const facets = sortedInto(rows, facet ? codeIn(facet) : () => 0).map(([code, own]) => {
      const groups = sortedInto(own, codeIn(by));
      const shown = groups.slice(0, Math.max(room, 0));
      room -= groups.length;
      return {
        name: facet && withHeading(facet, levelName(facet, code)),
        groups: shown.map((group) => groupOf(group, colour(group[0]), key)),
      };
    });
    const groups = facets.flatMap((each) => each.groups);
    const drawn = facets.filter((each) => each.groups.length > 0);
    show(
      groups.length > 0 ? drawDotPlot(drawn, measure.name, by.name, key) : notDrawn("No well passes the filters."),
      `${measure.name} by ${by.name}`,
      sentences(
        groups.some((group) => group.dots.length > group.wells)
          ? "Each dot is one recording of a well, but n counts each well once."
          : "Each dot is a well.",
        "Bars are medians.",
        groups.some((group) => group.undefinedWells > 0) && "Wells that have no value are counted under n.",
        groups.some((group) => group.dots.some((dot) => dot.hollow)) &&
          "Hollow dots are wells with no spikes, or with fewer than --match-spikes.",
        room < 0 && `Not drawn: ${counted(-room, "more group")}; a filter reaches them.`,
        view.caption,
      ),
    );
  }
  return draw;
}
