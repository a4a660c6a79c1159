// Puts the report together, and opens the well that the address names.

/** The columns of a table as it was declared, but for `well`. */
const columnsOf = (name) => data.columns[name].slice(1).map((declared) => columnFrom(declared));

/** Those of findings, less any that is empty in all the `rows`. A strength has its interval, and a doubt is kept in view. */
function findingColumns(name, rows) {
  const wordings = {
    doubt: (doubt) => doubtsInWords[doubt] ?? "",
    posterior: (value) => fixed(value, 3),
    strength: (value, link) => `${fixed(value, 3)} (${fixed(link.strength_low, 3)} to ${fixed(link.strength_high, 3)})`,
  };
  const columns = columnsOf(name)
    .filter(({ key, value }) => !key.startsWith("strength_") && rows.some((row) => (value(row) ?? "") !== ""))
    .map((column) => ({ ...column, show: wordings[column.key] ?? column.show }));
  if (columns.at(-1)?.key === "doubt") columns.splice(name === "links" ? 2 : 1, 0, columns.pop());
  return columns;
}

function showMeasures(well) {
  const measures = data.columns.measures.slice(1).map((declared) => columnFrom(declared));
  byId("measures").replaceChildren(
    ...measures.map(({ name, meaning, value, show }) =>
      html("div", { title: meaning }, html("dt", {}, name), html("dd", {}, show(value(well.values)) || "–")),
    ),
  );
}

function showSequences(well, mark) {
  const asPath = { show: (_, sequence) => pathOf(well, sequence.channels) };
  const choose = showTable(byId("sequences"), {
    rows: well.sequences,
    columns: findingColumns("sequences", well.sequences).map((column) => (column.key === "episode" ? { ...column, ...asPath } : column)),
    note: cutInWords(well.sequences.length, well.sequence_rows, "sequences.csv"),
    chosen: mark,
  });
  byId("sequence-doubts").replaceChildren(...doubtKey(well.sequences));
  choose(well.sequences[0]);
}

function showLinks(well) {
  const markInNetwork = showNetwork(byId("network"), well, (link) => choose(link));
  const plot = showCorrelogram(byId("correlogram"), well);
  const choose = showTable(byId("links"), {
    rows: well.links,
    columns: findingColumns("links", well.links),
    note: cutInWords(well.links.length, well.link_rows, "links.csv"),
    chosen: (link) => {
      markInNetwork(link);
      plot(link);
    },
  });
  byId("link-doubts").replaceChildren(...doubtKey(well.links));
  choose(well.links[0]);
}

function showArtefacts(well) {
  showTable(byId("artefacts"), {
    rows: well.artefacts,
    columns: columnsOf("artefacts"),
    pageSize: 5,
    note: cutInWords(well.artefacts.length, well.artefact_count, "artefacts.csv"),
  });
}

/** Fills a section, or hides it when it has nothing to show. */
function showSection(name, items, show) {
  byId(`${name}-section`).hidden = items.length === 0;
  if (items.length > 0) show();
}

function showWell(well) {
  if (isPlate) {
    byId("well").replaceChildren(
      html("h3", {}, `Well ${well.name}`),
      html("dl", { class: "totals" }, totalsOf(totals([well]))),
      html("p", {}, wellActivityInWords(well)),
      html("p", {}, findingsInWords([well])),
      html("p", {}, controlsInWords([well])),
    );
    for (const node of document.querySelectorAll(".of-well")) node.textContent = ` · well ${well.name}`;
  }
  showSection("measure", well.bursts ? well.channels : [], () => showMeasures(well));
  let markInRaster;
  showSection("activity", well.channels, () => (markInRaster = showRaster(byId("raster"), well)));
  showSection("burst", well.bursts?.count > 0 || well.sttc ? [well] : [], () => {
    showMeanBurst(byId("mean-burst"), well);
    showSttc(byId("sttc"), well);
  });
  const views = ran("order") ? latencyViews(well) : [];
  showSection("order", views, () => {
    byId("order").textContent = orderInWords(well);
    showLatencies(byId("latency-map"), byId("latencies"), well, views);
  });
  const wiring = searched ? [modesInWords(well), halvesInWords(well)].filter(Boolean) : [];
  showSection("wiring", wiring, () => (byId("wiring").textContent = wiring.join(" ")));
  showSection("sequence", well.sequences, () => showSequences(well, markInRaster));
  showSection("network", well.links, () => showLinks(well));
  showSection("artefact", well.artefacts, () => showArtefacts(well));
}

/** The well after `#well=`, or else the one with most to show. */
function wellInAddress() {
  const name = new URLSearchParams(location.hash.slice(1)).get("well");
  return (
    data.wells.find((well) => well.name === name) ??
    [...data.wells].sort((a, b) => findingCount(b) - findingCount(a) || b.values.spikes - a.values.spikes)[0]
  );
}

document.title = `${data.name} · spikemine report`;
byId("name").textContent = data.name;
byId("totals").append(...totalsOf([[duration(data.duration_s), "analysed"], ...totals(data.wells)]));
byId("activity").textContent = activityInWords();
byId("summary").textContent = summaryInWords();
byId("controls").textContent = controlsInWords(data.wells);
showNotice(byId("warnings"), counted(data.warnings.length, "warning"), data.warnings);
byId("methods").textContent = methodsInWords();
byId("command").textContent = data.command;

byId("plate-section").hidden = !isPlate;
const markOnPlate =
  isPlate && showPlate(byId("plate"), (well) => (location.hash = new URLSearchParams({ well: well.name })));
function openWell() {
  const well = wellInAddress();
  if (isPlate) markOnPlate(well);
  showWell(well);
}
addEventListener("hashchange", openWell);
openWell();
