// Building elements and wording numbers. Strings only ever become text nodes, so a label cannot become markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

/** An attribute whose value is a function is a listener. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const button = (text, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, text);

/** A menu of `names`; `changed` gets the index of the one chosen. */
function menu(label, names, changed, chosen = 0) {
  const select = html(
    "select",
    { change: () => changed(select.selectedIndex) },
    names.map((name) => html("option", {}, name)),
  );
  select.selectedIndex = chosen;
  return html("label", {}, label, select);
}

function checkbox(label, checked, changed) {
  const input = html("input", { type: "checkbox", change: () => changed(input.checked) });
  input.checked = checked;
  return html("label", {}, input, label);
}

/** The attributes that make an element answer to the mouse and the keyboard. */
const choosable = (choose) => ({
  class: "choosable",
  tabindex: 0,
  click: choose,
  keydown: (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  },
});

/** `pairs` are [value, name], or false. */
const totalsOf = (pairs) =>
  pairs.filter(Boolean).map(([value, name]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));

/** A box of messages, folded when they would push the page out of sight. */
function showNotice(parent, title, messages) {
  if (messages.length === 0) return;
  parent.append(
    html(
      "details",
      { class: "notice", open: messages.length <= 5 ? "" : undefined },
      html("summary", {}, title),
      html(
        "ul",
        {},
        messages.map((message) => html("li", {}, message)),
      ),
    ),
  );
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const greatest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), -Infinity);
const least = (items, value) => -greatest(items, (item) => -value(item));
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

const numberFormats = [];
function fixed(value, digits = 0) {
  if (value === null) return "–";
  numberFormats[digits] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return numberFormats[digits].format(value).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

/** Three significant digits, or a whole number. */
const rounded = (value) =>
  value ? fixed(value, clamp(2 - Math.floor(Math.log10(Math.abs(value))), 0, 6)) : fixed(value);
/** At most four significant digits, and no trailing zeros. */
const plain = (value) => Number(value.toPrecision(4));
const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);
const counted = (count, noun) => `${count === 0 ? "no" : fixed(count)} ${plural(count, noun)}`;
/** A pair for `totalsOf`. */
const tally = (count, noun) => [fixed(count), plural(count, noun)];

function duration(seconds) {
  if (seconds < 120) return `${rounded(seconds)} s`;
  return seconds < 7200 ? `${fixed(seconds / 60, 1)} min` : `${fixed(seconds / 3600, 1)} h`;
}

/** Keeps both ends, where names usually differ. */
function shortened(text, length) {
  const letters = [...text];
  if (letters.length <= length) return text;
  const half = Math.floor((length - 1) / 2);
  return `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
}
