// The page of `watch --serve`. It asks for the whole state again and again, so a reader that lags misses only frames.

const betweenFramesMs = 200;

/** The episode that the reader chose to mark, by name. */
let chosenName = "";
let isPaused = false;

const showRaster = figure(byId("raster"), [checkbox("Pause", false, (checked) => (isPaused = checked))]);
const showCourses = figure(byId("courses"));

/** Redraws a part only when its `content` has changed, so that it stays under the reader's pointer. */
const drawnContent = new Map();
function update(id, content, draw) {
  const text = JSON.stringify(content);
  if (drawnContent.get(id) !== text) draw(byId(id));
  drawnContent.set(id, text);
}

function drawSpikes({ names, trains, from, to, marked, members = [], marks = [] }) {
  const size = members.length;
  const { picture } = drawRaster({
    names,
    trains: trains.map((train) => Float64Array.from(train, (microseconds) => from + microseconds / 1e6)),
    rows: names.map((_, channel) => channel),
    members,
    occurrences: Array.from({ length: size && marks.length / size }, (_, i) => marks.slice(i * size, (i + 1) * size)),
    bursts: [],
    excluded: [],
    from,
    to: Math.max(to, from + 0.01),
  });
  showRaster(picture, `raster-${fixed(to)}s`, marked ? `The latest spikes, with ${marked} marked.` : "The latest spikes.");
}

/** An episode keeps its colour while it is among the first. */
const colourOf = new Map();
function assignColours(leading) {
  const names = leading.slice(0, colours.groups.length).map(({ name }) => name);
  for (const name of colourOf.keys()) if (!names.includes(name)) colourOf.delete(name);
  for (const name of names.filter((each) => !colourOf.has(each))) {
    const taken = [...colourOf.values()];
    colourOf.set(
      name,
      colours.groups.find((colour) => !taken.includes(colour)),
    );
  }
}

function drawCourses({ leading, to }) {
  const points = leading.flatMap(({ course }) => course);
  const x = timeScale(Math.min(least(points, ([time]) => time), to - 10 * data.every_s), to);
  const y = scaleFromZero(Math.max(greatest(points, ([, count]) => count), data.min_count), 190, 10, 4);
  const lines = leading.map(({ name, course }) => {
    const d = course.map(([time, count], i) => {
      if (count === 0) return "";
      return `${i > 0 && course[i - 1][1] > 0 ? "L" : "M"}${x(time)} ${y(count)}h0`;
    });
    const attributes = { class: "course", "stroke-linecap": "round", "stroke-linejoin": "round" };
    return stroke(d.join(""), colourOf.get(name) ?? colours.faint, colourOf.has(name) ? 2 : 1.2, attributes);
  });
  const picture = drawing(
    rasterFrame.width,
    238,
    "Counts over time",
    stroke(`M${x.from} ${y(data.min_count)}H${x.to}`, colours.muted, 1, { "stroke-dasharray": "3 4" }),
    lines.reverse(),
    leftAxis(y, x.from - 4, ticks(y, 4, 1), "Count"),
    bottomAxis(x, y.from + 4, ticks(x, 12), "End of the window (s)"),
  );
  const caption = `Counts in windows of ${duration(data.window_s)}. Those below the dashed line are not known.`;
  showCourses(picture, `counts-${fixed(to)}s`, caption);
}

/** `columns` are [heading, text of an episode]. With `marked`, rows can be chosen. */
function listEpisodes(parent, episodes, columns, marked) {
  const row = (episode) =>
    html(
      "tr",
      marked === undefined
        ? {}
        : {
            ...choosable(() => (chosenName = episode.name)),
            // A row may be redrawn between the press and the release.
            pointerdown: () => (chosenName = episode.name),
            "aria-current": episode.name === marked,
          },
      html(
        "td",
        {},
        episode.course && html("span", { class: "swatch", style: `background: ${colourOf.get(episode.name) ?? colours.faint}` }),
        episode.name,
      ),
      columns.map(([, text]) => html("td", { class: "number" }, text(episode))),
    );
  const headings = [html("th", {}, "Episode"), columns.map(([name]) => html("th", { class: "number" }, name))];
  const table = html("table", { class: "episodes" }, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, episodes.map(row)));
  parent.replaceChildren(episodes.length > 0 ? table : html("p", { class: "note" }, "None."));
}

const countColumn = ["Count", ({ count }) => fixed(count)];
const changeColumn = [
  "Change",
  ({ count, previous }) => (previous === 0 ? "new" : `${count > previous ? "+" : ""}${fixed(count - previous)}`),
];
const timeColumn = (heading) => [heading, ({ count, time }) => (count > 0 ? fixed(time, 1) : "–")];

function showState({ rate, raster, window: mined, triggers, warnings, warning_count: warningCount }) {
  byId("totals").replaceChildren(
    ...totalsOf([
      raster && [`${fixed(raster.to, 1)} s`, "clock"],
      raster && [fixed(rate), "spikes a second"],
      raster && [fixed(raster.names.length), plural(raster.names.length, "channel")],
      mined && [fixed(mined.frequent), plural(mined.frequent, "frequent episode")],
      mined && [`${fixed(mined.mining_ms, 1)} ms`, "to mine them"],
      warningCount > 0 && [fixed(warningCount), plural(warningCount, "warning")],
    ]),
  );
  byId("status").textContent = raster ? "" : "Waiting for spikes.";
  byId("raster").hidden = !raster;
  byId("courses").hidden = !mined?.leading.length;
  byId("trigger-section").hidden = triggers.length === 0;
  const marked = raster?.marked ?? "";
  if (raster) update("raster", [raster.to, marked], () => drawSpikes(raster));
  update("triggers", [triggers, marked], (parent) =>
    listEpisodes(parent, triggers, [countColumn, timeColumn("Last (s)")], marked),
  );
  update("warnings", warnings, (parent) => {
    parent.replaceChildren();
    showNotice(parent, "The latest warnings", warnings);
  });
  if (!mined) return;
  assignColours(mined.leading);
  update("courses", mined, () => drawCourses(mined));
  update("leading", [mined.leading, marked], (parent) =>
    listEpisodes(parent, mined.leading, [countColumn, changeColumn], marked),
  );
  for (const id of ["arrived", "gone"])
    update(id, mined[id], (parent) => listEpisodes(parent, mined[id], [countColumn, timeColumn("At (s)")]));
}

async function nextFrame() {
  if (!isPaused && !document.hidden) {
    const state = await fetch(`state?${new URLSearchParams({ choice: chosenName })}`)
      .then((response) => response.json())
      .catch(() => null);
    if (state) showState(state);
    else byId("status").textContent = "spikemine does not answer, so it has probably ended. This is the last that it showed.";
  }
  setTimeout(nextFrame, betweenFramesMs);
}

byId("name").textContent = data.source;
document.title = `${data.source} – spikemine watch`;
nextFrame();
