// The index of a batch: its wells plotted by group, and a table that leads to their reports.

const cell = (name) => (row) => row.cells[name];
const [recordingOf, wellOf, statusOf, messageOf] = ["recording", "well", "status", "message"].map(cell);
const reportOf = (row) =>
  `${row.folder}/report.html${wellOf(row) ? `#${new URLSearchParams({ well: wellOf(row) })}` : ""}`;

const columns = data.columns.map((declared) => columnFrom(declared, (row) => row.cells));
const columnNamed = (name) => columns.find(({ key }) => key === name);
const hasValues = (column) => data.rows.some((row) => column.value(row) !== null);
const measures = columns.filter((column) => column.numeric && hasValues(column));
const layoutColumns = data.layout_columns.map(columnNamed);
const groupings = [...layoutColumns, { name: "recording", value: recordingOf }];
const readable = data.rows.filter((row) => statusOf(row) !== "error");
const unreadable = data.rows.filter((row) => statusOf(row) === "error");

function groupsOf(rows, grouping, measure) {
  const groups = new Map();
  for (const row of rows) {
    const name = grouping.value(row) || "(not given)";
    if (!groups.has(name)) groups.set(name, []);
    groups
      .get(name)
      .push({
        value: Number(measure.value(row)),
        hollow: statusOf(row) !== "ok",
        title: `${recordingOf(row)} ${wellOf(row) ?? ""}: ${measure.show(measure.value(row))}`,
        open: () => (location.href = reportOf(row)),
      });
  }
  return [...groups.keys()].sort(naturalOrder).map((name) => ({ name, dots: groups.get(name) }));
}

function showPlot() {
  const chosen = { measure: Math.max(measures.indexOf(columnNamed("links")), 0), grouping: 0, quietToo: true };
  const change = (what) => (value) => {
    chosen[what] = value;
    draw();
  };
  const show = figure(byId("plot"), [
    menu(
      "Plot",
      measures.map(({ name }) => name),
      change("measure"),
      chosen.measure,
    ),
    menu(
      "by",
      groupings.map(({ name }) => name),
      change("grouping"),
    ),
    readable.some((row) => statusOf(row) !== "ok") &&
      checkbox("Include wells with too few spikes, or none", true, change("quietToo")),
  ]);

  function draw() {
    const [measure, grouping] = [measures[chosen.measure], groupings[chosen.grouping]];
    const rows = readable.filter((row) => measure.value(row) !== null && (chosen.quietToo || statusOf(row) === "ok"));
    const picture =
      rows.length > 0
        ? drawDotPlot(groupsOf(rows, grouping, measure), measure.name, grouping.name)
        : drawing(400, 40, "No wells", label(0, 20, "No well has a value to plot.", { anchor: "start" }));
    show(
      picture,
      `${measure.name} by ${grouping.name}`,
      [
        "Each dot is a well, and opens its report; bars are medians.",
        rows.some((row) => statusOf(row) !== "ok") &&
          "Hollow dots are wells with no spikes, or with fewer than --match-spikes.",
        rows.length < readable.length &&
          `Not drawn: ${counted(readable.length - rows.length, "well")} with too few spikes, or no value.`,
      ]
        .filter(Boolean)
        .join(" "),
    );
  }
  draw();
}

function showRows() {
  const linked = (text, row) =>
    row.folder && text ? html("a", { href: reportOf(row), title: text }, shortened(text, 30)) : text;
  showTable(byId("rows"), {
    rows: data.rows,
    columns: [
      { ...columnNamed("recording"), show: linked },
      ...(data.rows.some(wellOf) ? [{ ...columnNamed("well"), show: linked }] : []),
      ...layoutColumns,
      { ...columnNamed("status"), show: (status) => status.replaceAll("_", " ") },
      ...measures,
    ],
    pageSize: 50,
  });
}

const recordingCount = new Set(data.rows.map(recordingOf)).size;
const total = (count, noun) => [fixed(count), plural(count, noun)];
document.title = `${counted(recordingCount, "recording")} · spikemine batch`;
byId("name").textContent = counted(recordingCount, "recording");
byId("totals").append(
  ...totalsOf([
    total(readable.length, "well"),
    total(readable.filter((row) => statusOf(row) === "empty").length, "silent well"),
    total(sum(readable, cell("spikes")), "spike"),
    hasValues(columnNamed("sequences")) && total(sum(readable, cell("sequences")), "sequence"),
    hasValues(columnNamed("links")) && total(sum(readable, cell("links")), "functional link"),
  ]),
);
showNotice(
  byId("errors"),
  `${counted(unreadable.length, "recording")} could not be analysed`,
  unreadable.map((row) => [html("b", {}, recordingOf(row)), ` — ${messageOf(row)}`]),
);
showNotice(byId("warnings"), counted(data.warnings.length, "warning"), data.warnings);
byId("plot-section").hidden = readable.length === 0;
if (readable.length > 0) showPlot();
showRows();
byId("command").textContent = data.command;
