// The index of a batch: its wells plotted by group, and a table that leads to their reports.

const cell = (name) => (row) => row.cells[name];
const [recordingOf, wellOf, statusOf, messageOf] = ["recording", "well", "status", "message"].map(cell);
const reportOf = (row) =>
  `${row.folder}/report.html${wellOf(row) ? `#${new URLSearchParams({ well: wellOf(row) })}` : ""}`;

const columns = data.columns.map((declared) => columnFrom(declared, (row) => row.cells));
const columnNamed = (name) => columns.find(({ key }) => key === name);
const hasValues = (column) => data.rows.some((row) => column.value(row) !== null);
const measures = columns.filter((column) => column.numeric && hasValues(column));
const layoutColumns = data.factors.map(({ name }) => columnNamed(name));
const readable = data.rows.filter((row) => statusOf(row) !== "error");
const unreadable = data.rows.filter((row) => statusOf(row) === "error");
const readableRows = [...data.rows.keys()].filter((i) => statusOf(data.rows[i]) !== "error");
const wellsAmong = (rows) => new Set(rows.map((i) => data.wells[i])).size;

function recordingFactor() {
  const places = new Map([...new Set(readable.map(recordingOf))].sort(naturalOrder).map((name, i) => [name, i]));
  return { name: "recording", levels: [...places.keys()], codes: data.rows.map((row) => places.get(recordingOf(row))) };
}

function showPlot() {
  const isQuiet = (i) => statusOf(data.rows[i]) !== "ok";
  const plotted = measures.map((column) => ({ ...column, value: (i) => column.value(data.rows[i]) }));
  const first = Math.max(measures.indexOf(columnNamed(hasValues(columnNamed("links")) ? "links" : "mean_rate_hz")), 0);
  let quietToo = true;
  const includeQuiet = (checked) => {
    quietToo = checked;
    draw();
  };
  const factors = [...data.factors, recordingFactor()];
  const dotOf = (i) => ({
    name: `${recordingOf(data.rows[i])} ${wellOf(data.rows[i]) ?? ""}`,
    hollow: isQuiet(i),
    open: () => (location.href = reportOf(data.rows[i])),
  });
  const divides = (factor) => factor.levels.length > 1;
  const draw = showWellPlot(
    byId("plot"),
    { rows: readableRows, factors, plates: data.plates, wellOf: (i) => data.wells[i], dotOf },
    {
      by:
        factors.find((factor) => divides(factor) && /^(group|treatment|compound)$/i.test(factor.name)) ??
        factors.find(divides),
      keeps: (i) => quietToo || !isQuiet(i),
      caption: "A dot opens its report.",
      tools: [
        menu(
          "Plot",
          measures.map(({ name }) => name),
          (index) => draw(plotted[index]),
          first,
        ),
        readableRows.some(isQuiet) && checkbox("Include wells with too few spikes, or none", true, includeQuiet),
      ],
    },
  );
  draw(plotted[first]);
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
document.title = `${counted(recordingCount, "recording")} · spikemine batch`;
byId("name").textContent = counted(recordingCount, "recording");
byId("totals").append(
  ...totalsOf([
    tally(wellsAmong(readableRows), "well"),
    tally(wellsAmong(readableRows.filter((i) => statusOf(data.rows[i]) === "empty")), "silent well"),
    tally(sum(readable, cell("spikes")), "spike"),
    hasValues(columnNamed("sequences")) && tally(sum(readable, cell("sequences")), "sequence"),
    hasValues(columnNamed("links")) && tally(sum(readable, cell("links")), "functional link"),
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
