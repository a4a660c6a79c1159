// A table that sorts by any column and shows a page of rows at a time.

const headingOf = ({ title, unit }) => (unit ? `${title} (${unit})` : title);

/** How a value of each declared type is worded. */
const wordings = {
  text: (value) => value,
  whole: (value) => fixed(value),
  real: (value) => rounded(value),
  flag: (value) => (value === null ? "–" : value ? "yes" : "no"),
};

/** A column for `showTable` from its declaration. `cellsOf(row)` has a row's cells by name. */
const columnFrom = (declared, cellsOf = (row) => row) => ({
  key: declared.name,
  name: headingOf(declared),
  meaning: declared.meaning,
  numeric: declared.type !== "text",
  value: (row) => cellsOf(row)[declared.name] ?? null,
  show: wordings[declared.type],
});

/** Missing values come last in either direction. */
function compareCells(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? naturalOrder(a, b) : a - b);
}

/**
 * A column has a `name`, a `value(row)` and a `show(value, row)`, and may have `numeric` and a `meaning`. With `chosen`,
 * rows can be chosen. Returns `choose(row)`, which does as a click on that row would.
 */
function showTable(parent, { columns, rows, pageSize = 10, note = "", chosen }) {
  let order = rows;
  let page = 0;
  let current = null;
  const body = html("tbody");
  const position = html("span");
  const turn = (pages) => () => {
    page += pages;
    drawPage();
  };
  const previous = button("Previous", turn(-1));
  const next = button("Next", turn(1));
  const alignment = (column) => ({ class: column.numeric ? "number" : undefined });
  const headings = columns.map((column, i) =>
    html(
      "th",
      alignment(column),
      button(column.name, () => sortBy(i), { title: column.meaning || undefined }),
    ),
  );

  function sortBy(index) {
    const { value, numeric } = columns[index];
    const before = headings[index].getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    order = [...rows].sort((a, b) => compareCells(value(a), value(b), descending ? -1 : 1));
    page = 0;
    drawPage();
  }

  function drawRow(row) {
    return html(
      "tr",
      chosen ? choosable(() => choose(row)) : {},
      columns.map((column) => html("td", alignment(column), column.show(column.value(row), row))),
    );
  }

  function drawPage() {
    const first = page * pageSize;
    const shown = order.slice(first, first + pageSize);
    body.replaceChildren(...shown.map(drawRow));
    markCurrent();
    previous.hidden = next.hidden = rows.length <= pageSize;
    previous.disabled = page === 0;
    next.disabled = first + pageSize >= rows.length;
    const range = `Rows ${fixed(first + 1)} to ${fixed(first + shown.length)} of ${fixed(rows.length)}. `;
    position.textContent = (next.hidden ? "" : range) + note;
  }

  function markCurrent() {
    [...body.rows].forEach((line, i) => line.setAttribute("aria-current", order[page * pageSize + i] === current));
  }

  function choose(row) {
    current = row;
    const itsPage = Math.floor(order.indexOf(row) / pageSize);
    if (itsPage === page) markCurrent();
    else turn(itsPage - page)();
    chosen(row);
  }

  parent.replaceChildren(
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, html("tr", {}, headings)), body)),
    html("div", { class: "pager" }, position, previous, next),
  );
  drawPage();
  return choose;
}
