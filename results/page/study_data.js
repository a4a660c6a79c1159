// A study's data, unpacked, and the one measure that all its figures show.

const discoveryRate = 0.05;
const isDiscovery = (row) => row.q !== null && row.q <= discoveryRate;
const isShare = data.over_time === "share";

/** An object for each row of a table that came column by column. */
function rowsOf({ columns, cells, texts }) {
  const cell = (i, row) => (columns[i].type === "text" ? texts[cells[i][row]] : cells[i][row]);
  return cells[0].map((_, row) => Object.fromEntries(columns.map(({ name }, i) => [name, cell(i, row)])));
}

const comparisons = rowsOf(data.comparisons);
const fits = data.doses ? rowsOf(data.doses) : [];

/** The columns that name a row's panel, which lie between `measure` and `group`. */
const panelColumns = data.comparisons.columns.slice(1, 1 + data.within.length + Number(isShare));
const panelName = (row) => panelColumns.map(({ name, title }) => `${title} ${row[name]}`).join(", ");

const significant = (value) => (value === null ? "–" : String(Number(value.toPrecision(3))).replace(/^-/, "−"));
const chance = (value) => (value > 0 && value < 1e-3 ? value.toExponential(1) : significant(value));

/** The wells of `data.tested` or `data.recorded`, as `showWellPlot` takes them. */
function wellsFrom(dots, hasTimes) {
  const [groups, plates, ...others] = dots.factors;
  const times = hasTimes ? others[0] : undefined;
  const within = others.slice(Number(hasTimes), Number(hasTimes) + data.within.length);
  const amounts = [...new Set(dots.doses)].sort((a, b) => a - b);
  const places = new Map(amounts.map((dose, i) => [dose, i]));
  const doses = data.dose && {
    name: data.dose,
    levels: amounts.map(String),
    codes: dots.doses.map((dose) => places.get(dose)),
  };
  const plateOf = (row) => (plates.name ? `${levelName(plates, plates.codes[row])} ` : "");
  return {
    dots,
    groups,
    plates,
    times,
    within,
    doses,
    rows: [...dots.wells.keys()],
    factors: [groups, doses, ...others, plates.name && plates].filter(Boolean),
    wellOf: (row) => dots.wells[row],
    dotOf: (row) => ({ name: plateOf(row) + dots.names[row] }),
  };
}

const tested = wellsFrom(data.tested, isShare);
const recorded = data.recorded ? wellsFrom(data.recorded, true) : tested;

/** The measure in this `place`, as it was recorded or as it was tested. */
function measureIn(wells, place) {
  const declared = data.measures[place];
  const changed = {
    area: () => `${headingOf(declared)}, mean over ${recorded.times.name}`,
    share: () => `${declared.title} (% of baseline)`,
  }[wells === tested && data.over_time];
  return {
    name: changed ? changed() : headingOf(declared),
    value: (row) => wells.dots.values[place][row],
    show: rounded,
  };
}

const measurePlaces = new Map(data.measures.map(({ name }, place) => [name, place]));

/** The figures open at the strongest evidence, or at the first measure that has an EC50. */
const strongest = comparisons.reduce((best, row) => ((row.p ?? 2) < (best.p ?? 2) ? row : best));

const shownMeasure = {
  place: measurePlaces.get((fits.find(({ status }) => status === "ok") ?? strongest).measure),
  listeners: [],
  /** Calls `listener` with the place of the measure, now and whenever it changes. */
  follow(listener) {
    this.listeners.push(listener);
    listener(this.place);
  },
  choose(place) {
    this.place = place;
    for (const listener of this.listeners) listener(place);
  },
};

function measureMenu() {
  const made = menu("Plot", data.measures.map(headingOf), (place) => shownMeasure.choose(place));
  shownMeasure.follow((place) => (made.lastChild.selectedIndex = place));
  return made;
}
