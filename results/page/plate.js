// The plate map: a disc for each well, shaded by a measure, that opens the well.

const plateMeasures = wellColumns.filter(({ numeric, key }) => numeric && key !== "duration_s");

/** Each well's [row, column]. Names such as B3 tell them; other wells are set out in order. */
function plateGrid(wells) {
  const names = wells.map((well) => /^([A-P])0?([1-9]|1\d|2[0-4])$/.exec(well.name));
  const lettered = names.every(Boolean) && new Set(names.map((name) => name[1] + name[2])).size === wells.length;
  const perRow = Math.ceil(Math.sqrt(1.5 * wells.length));
  const places = names.map((name, i) =>
    lettered ? [name[1].charCodeAt(0) - 65, name[2] - 1] : [Math.floor(i / perRow), i % perRow],
  );
  return {
    lettered,
    places,
    rows: greatest(places, ([row]) => row) + 1,
    columns: greatest(places, ([, column]) => column) + 1,
  };
}

/** From nearly white at 0 to dark blue at 1. */
function shade(share) {
  const [light, dark] = [
    [232, 242, 249],
    [0, 86, 140],
  ];
  return `rgb(${light.map((part, i) => Math.round(part + share * (dark[i] - part))).join(",")})`;
}

function drawPlate(measure, current, open) {
  const { lettered, places, rows, columns } = plateGrid(data.wells);
  const margin = 22;
  const pitch = Math.min(64, 510 / columns);
  const [across, down] = [pitch, lettered ? pitch : pitch + 16];
  const centre = ([row, column]) => [tidy(margin + (column + 0.5) * across), tidy(margin + row * down + pitch / 2)];
  const most = greatest(data.wells, measure.value) || 1;
  const brief = (value) => (Number.isInteger(value) || value >= 10 ? fixed(value) : fixed(value, value < 1 ? 2 : 1));

  const discs = data.wells.map((well, i) => {
    const [cx, cy] = centre(places[i]);
    const value = measure.value(well);
    const silent = well.values.spikes === 0;
    return svg(
      "g",
      { ...choosable(() => open(well)), role: "button", "data-well": well.name },
      svg("title", {}, `Well ${well.name}: ${measure.name} ${measure.show(value)}`),
      svg("circle", {
        cx,
        cy,
        r: tidy(pitch * 0.41),
        fill: silent || value === null ? "#fff" : shade(Math.max(0, value / most)),
        stroke: colours.faint,
        "stroke-dasharray": silent ? "3 3" : undefined,
      }),
      well === current &&
        svg("circle", {
          class: "screen-only",
          cx,
          cy,
          r: pitch * 0.47,
          fill: "none",
          stroke: colours.vermilion,
          "stroke-width": 2.5,
        }),
      !silent &&
        label(cx, cy, value === null ? "–" : brief(Number(value)), {
          fill: value / most > 0.6 ? "#fff" : colours.ink,
          "font-size": Math.min(13, pitch / 3.2),
        }),
      !lettered && label(cx, cy + pitch / 2 + 6, shortened(well.name, 9), { "font-size": 11 }),
    );
  });
  const headings = lettered && [
    Array.from({ length: rows }, (_, row) => label(8, centre([row, 0])[1], String.fromCharCode(65 + row))),
    Array.from({ length: columns }, (_, column) => label(centre([0, column])[0], 10, `${column + 1}`)),
  ];

  const keyTop = margin + rows * down + 12;
  const key = scale(0, most, margin + 8, margin + 208);
  const whole = data.wells.every((well) => Number.isInteger(Number(measure.value(well))));
  return drawing(
    Math.max(260, Math.ceil(margin + columns * across + 2)),
    Math.ceil(keyTop + 52),
    "Plate map",
    headings,
    discs,
    colourKey(key, keyTop, shade, ticks(key, 5, whole ? 1 : 0), measure.name),
  );
}

/** Returns `mark(well)`, which shows that well as the open one. */
function showPlate(parent, open) {
  const named = (name) => plateMeasures.find(({ key }) => key === name);
  let measure = named("sttc") ?? named("links") ?? plateMeasures[0];
  let current;
  const show = figure(
    parent,
    menu(
      "Shade by",
      plateMeasures.map(({ name }) => name),
      (index) => {
        measure = plateMeasures[index];
        mark(current);
      },
      plateMeasures.indexOf(measure),
    ),
  );
  function mark(well) {
    const hadFocus = parent.querySelector("svg")?.contains(document.activeElement);
    current = well;
    show(
      drawPlate(measure, current, open),
      fileName(null, "plate"),
      "Choose a well to open it below. Dashed wells have no spikes.",
    );
    if (hadFocus) parent.querySelectorAll("[data-well]")[data.wells.indexOf(well)].focus({ preventScroll: true });
  }
  return mark;
}
