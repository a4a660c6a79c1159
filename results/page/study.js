// The page of a study: its figures, tables and methods.

/** The `rows` of one measure. */
function showResults(parent, declared, rows) {
  const wordingOf = ({ name, type }) => {
    if (name === "p" || name === "q") return chance;
    if (name === "test" || name === "status") return (text) => text.replaceAll("_", " ");
    return type === "real" ? significant : wordings[type];
  };
  const columns = declared.slice(1).map((each) => ({ ...columnFrom(each), show: wordingOf(each) }));
  const isUsed = (column) => rows.some((row) => ![null, ""].includes(column.value(row)));
  showTable(parent, { columns: columns.filter(isUsed), rows, pageSize: 20 });
}

function showWells() {
  const { groups, doses, times, within } = tested;
  const dividing = [doses && groups, ...within, times].filter((factor) => factor && factor.levels.length > 1);
  const panelFactors = [...within, times];
  const levelShown = (factor) => factor.levels.indexOf(strongest[panelColumns[panelFactors.indexOf(factor)].name]);
  const draw = showWellPlot(byId("plot"), tested, {
    by: doses || groups,
    facet: dividing[0],
    only: new Map(dividing.slice(1).map((factor) => [factor, levelShown(factor)])),
    tools: measureMenu(),
  });
  shownMeasure.follow((place) => draw(measureIn(tested, place)));
}

const heading = `${tested.groups.name}${data.dose && ` and ${data.dose}`}, against ${groupName(comparisons[0].control)}`;
document.title = `${heading} · spikemine study`;
byId("name").textContent = heading;
byId("totals").append(
  ...totalsOf([
    tally(new Set(data.tested.wells).size, "well"),
    tested.plates.name && tally(new Set(tested.plates.codes).size, "plate"),
    tally(data.measures.length, "measure"),
    tally(comparisons.length, "comparison"),
    [fixed(comparisons.filter(isDiscovery).length), `with q ≤ ${discoveryRate}`],
    data.doses && tally(fits.filter(({ status }) => status === "ok").length, "EC50"),
  ]),
);
byId("notes").textContent = data.notes
  .map((note) => `${note.replace(/^\p{Ll}/u, (first) => first.toUpperCase())}.`)
  .join(" ");
showNotice(byId("warnings"), counted(data.warnings.length, "warning"), data.warnings);
showEffects();
showWells();
byId("course-section").hidden = !timeAxis();
if (timeAxis()) showTimeCourse(timeAxis());
byId("dose-section").hidden = !data.doses;
if (data.doses) showDoseCurves();
shownMeasure.follow((place) => {
  const { name, title } = data.measures[place];
  byId("of-measure").textContent = `of ${title}`;
  showResults(
    byId("rows"),
    data.comparisons.columns,
    comparisons.filter(({ measure }) => measure === name),
  );
});
byId("methods").textContent = data.methods;
byId("command").textContent = data.command;
