// Each group's response to its doses, in percent of each plate's vehicle.

const fitWords = {
  flat: "no clear response",
  not_bracketed: "EC50 not bracketed by the doses",
  undefined_at_top: "no value at the top dose",
  too_few_doses: "too few doses",
  no_vehicle: "no vehicle above 0",
  same_well_twice: "the same well twice",
};
const fitInWords = (fit) =>
  fitWords[fit.status] ??
  `EC50 ${significant(fit.ec50)} ${fit.unit} (${significant(fit.low)} to ${significant(fit.high)})`;

/** Whether a tested well is in the panel of a fit. */
function inPanelOf(fit) {
  const factors = isShare ? [...tested.within, tested.times] : tested.within;
  const codes = factors.map((factor, i) => factor.levels.indexOf(fit[panelColumns[i].name]));
  return (row) => factors.every((factor, i) => factor.codes[row] === codes[i]);
}

/** The points of a fit, as { row, dose, response }. The vehicle is the first group. */
function responsesOf(fit, measure) {
  const isInPanel = inPanelOf(fit);
  const group = tested.groups.levels.indexOf(fit.group, 1);
  const isUsed = (row) =>
    [0, group].includes(tested.groups.codes[row]) && isInPanel(row) && measure.value(row) !== null;
  return sortedInto(tested.rows.filter(isUsed), codeIn(tested.plates)).flatMap(([, rows]) => {
    const vehicle = rows.filter((row) => tested.groups.codes[row] === 0).map(measure.value);
    if (vehicle.length === rows.length || !(median(vehicle) > 0)) return [];
    return rows.map((row) => ({
      row,
      dose: tested.dots.doses[row],
      response: (100 * measure.value(row)) / median(vehicle),
    }));
  });
}

const curveSize = { width: 332, height: 262 };

function drawCurve(fit, points, y) {
  const logs = points.filter(({ dose }) => dose > 0).map(({ dose }) => Math.log10(dose));
  const [low, high] = logs.length > 0 ? [least(logs, Number) - 0.2, greatest(logs, Number) + 0.2] : [-1, 1];
  const x = scale(low, high, 96, curveSize.width - 16);
  const zero = 74;
  const base = y.from + 8;
  const step = Math.ceil((high - low) / 5);
  const marks = [];
  for (let power = Math.ceil(low); power <= high; power += step) marks.push([x(power), String(Number(`1e${power}`))]);
  if (marks.length < 2 && logs.length > 0) {
    marks.splice(0, 1, ...[low + 0.2, high - 0.2].map((power) => [x(power), String(plain(10 ** power))]));
  }
  const height = (power) =>
    y(clamp(fit.start + (fit.plateau - fit.start) / (1 + (fit.ec50 / 10 ** power) ** fit.slope), y.low, y.high));
  const along = Array.from({ length: 61 }, (_, i) => low + ((high - low) * i) / 60);
  const [from, to] = [fit.low, fit.high].map((dose) => x(Math.log10(dose)));
  return [
    label(190, 10, shortened(fit.group, 38), { "font-weight": 600 }),
    label(190, 26, fitInWords(fit) + (fit.undefined > 0 ? `; ${fit.undefined} undefined` : ""), {
      class: "fit",
      fill: colours.muted,
      "font-size": 11,
    }),
    fit.status === "ok" &&
      svg("rect", { x: from, y: y.to, width: tidy(to - from), height: base - y.to, fill: colours.wash }),
    stroke(`M60 ${y(100)}H${x.to}`, colours.faint, 1, { "stroke-dasharray": "3 3" }),
    points.map(({ row, dose, response }) =>
      mark(
        dose > 0 ? x(Math.log10(dose)) : zero,
        y(response),
        tested.plates.codes[row],
        { class: "dot" },
        `${tested.dotOf(row).name}: ${rounded(response)}%`,
      ),
    ),
    fit.status === "ok" &&
      stroke(`M${along.map((power) => `${x(power)} ${height(power)}`).join("L")}`, colours.ink, 1.8, { class: "hill" }),
    leftAxis(y, 60, ticks(y, 4), "% of vehicle", 14),
    stroke(`M${zero - 8} ${base}h16m-8 0v4`, colours.ink),
    label(zero, base + 14, "0"),
    bottomAxis(x, base, marks, headingOf({ title: data.dose, unit: fit.unit })),
  ];
}

function drawCurves(shown, measure) {
  const points = shown.map((fit) => responsesOf(fit, measure));
  const y = scaleAround([100, ...points.flat().map(({ response }) => response)], 200, 42, 4);
  const across = Math.min(shown.length, 3);
  const width = across * curveSize.width;
  const { title, entries } = plateKey(
    tested.plates,
    points.flat().map(({ row }) => row),
  );
  const [key, bottom] = legend(title, entries, 60, width, 24 + Math.ceil(shown.length / across) * curveSize.height);
  const at = (i) => `translate(${(i % across) * curveSize.width} ${24 + Math.floor(i / across) * curveSize.height})`;
  return drawing(
    width,
    Math.ceil(bottom),
    `${measure.name} by ${data.dose}`,
    label(8, 9, [measure.name, panelName(shown[0])].filter(Boolean).join(", "), { anchor: "start", "font-size": 13 }),
    shown.map((fit, i) => svg("g", { class: "curve", transform: at(i) }, drawCurve(fit, points[i], y))),
    key,
  );
}

function showDoseCurves() {
  const mostCurves = 12;
  const fitsOf = (place) => fits.filter((fit) => fit.measure === data.measures[place].name);
  // Every measure has the same fits, in the same order. A sheet has some of one panel.
  const sheets = [];
  fitsOf(0).forEach((fit, i) => {
    const last = sheets.at(-1);
    if (last?.panel === panelName(fit) && last.places.length < mostCurves) last.places.push(i);
    else sheets.push({ panel: panelName(fit), first: fit.group, places: [i] });
  });
  const names = sheets.map(({ panel, first }) => [panel, `from ${first}`].filter(Boolean).join(", "));
  let sheet = Math.max(
    0,
    sheets.findIndex(({ panel }) => panel === panelName(strongest)),
  );
  const turn = (index) => {
    sheet = index;
    draw(shownMeasure.place);
  };
  const show = figure(byId("curves"), [measureMenu(), sheets.length > 1 && menu("Curves", names, turn, sheet)]);
  function draw(place) {
    const own = fitsOf(place);
    const measure = measureIn(tested, place);
    show(
      drawCurves(
        sheets[sheet].places.map((i) => own[i]),
        measure,
      ),
      `${measure.name} by ${data.dose}`,
      "Each dot is a well, in percent of the median of its plate's vehicle. The band is the 95% interval of the EC50.",
    );
    showResults(byId("fits"), data.doses.columns, own);
  }
  shownMeasure.follow(draw);
}
