// Figures, axes and saving. A drawing is styled by attributes alone, so that it looks the same outside the page.

/** Hues are Okabe and Ito's, which the colour-blind can tell apart. */
const colours = {
  ink: "#1d2733",
  muted: "#5b6673",
  faint: "#b4bdc7",
  wash: "#eef1f4",
  blue: "#0072b2",
  vermilion: "#d55e00",
  groups: ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"],
};

const tidy = (coordinate) => Math.round(coordinate * 100) / 100;

function drawing(width, height, title, ...children) {
  return svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "group",
      "aria-label": title,
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": 12,
      fill: colours.ink,
    },
    children,
  );
}

/** Text whose middle is at height `y`, turned by `angle` degrees about that point. */
function label(x, y, text, { anchor = "middle", angle = 0, ...attributes } = {}) {
  const transform = `translate(${tidy(x)} ${tidy(y)})${angle ? ` rotate(${tidy(angle)})` : ""}`;
  return svg(
    "text",
    { transform, y: 0.35 * (attributes["font-size"] ?? 12), "text-anchor": anchor, ...attributes },
    text,
  );
}

const stroke = (d, colour, width = 1, attributes = {}) =>
  svg("path", { d, fill: "none", stroke: colour, "stroke-width": width, ...attributes });

/** Maps [low, high] onto [from, to]. */
function scale(low, high, from, to) {
  const place = (value) => tidy(from + ((value - low) / (high - low)) * (to - from));
  const valueAt = (position) => low + ((position - from) / (to - from)) * (high - low);
  return Object.assign(place, { low, high, from, to, valueAt });
}

/** 1, 2 or 5 times a power of ten, and at least `step`. */
function roundStep(step) {
  const power = 10 ** Math.floor(Math.log10(step));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= step * 0.999);
}

/** At most about `count` round values along a scale, as [position, text]. */
function ticks(along, count, smallestStep = 0) {
  const step = Math.max(smallestStep, roundStep((along.high - along.low) / count));
  const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const found = [];
  for (let i = Math.ceil(along.low / step - 1e-6); i <= along.high / step + 1e-6; ++i) {
    found.push([along(i * step), fixed(i * step + 0, digits)]);
  }
  return found;
}

/** A scale from zero to a tick at or above `most`. */
function scaleFromZero(most, from, to, count) {
  const step = roundStep((most || 1) / count);
  return scale(0, Math.ceil((most || 1) / step) * step, from, to);
}

function bottomAxis(along, y, marks, title) {
  return svg(
    "g",
    { class: "axis" },
    stroke(`M${along.from} ${y}H${along.to}${marks.map(([x]) => `M${x} ${y}v4`).join("")}`, colours.ink),
    marks.map(([x, text]) => label(x, y + 14, text)),
    label((along.from + along.to) / 2, y + 33, title, { class: "axis-title", "font-size": 13 }),
  );
}

/** A mark is [position, text, attributes of the text]. */
function leftAxis(along, x, marks, title, titleX = 9) {
  return svg(
    "g",
    { class: "axis" },
    stroke(`M${x} ${along.from}V${along.to}${marks.map(([y]) => `M${x} ${y}h-4`).join("")}`, colours.ink),
    marks.map(([y, text, attributes]) => label(x - 7, y, text, { anchor: "end", ...attributes })),
    label(titleX, (along.from + along.to) / 2, title, { angle: -90, class: "axis-title", "font-size": 13 }),
  );
}

function saveSvg(picture, name) {
  const copy = picture.cloneNode(true);
  for (const node of copy.querySelectorAll(".screen-only")) node.remove();
  for (const node of copy.querySelectorAll("[tabindex]")) node.removeAttribute("tabindex");
  copy.prepend(svg("rect", { width: "100%", height: "100%", fill: "#fff" }));
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(copy)}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: `${name.replace(/[^\p{L}\p{N}_.-]+/gu, "-")}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Fills `parent` with a figure, and returns `show(picture, fileName, caption)`, which replaces what it shows. */
function figure(parent, tools = [], below = null) {
  const stage = html("div", { class: "stage" });
  const caption = html("figcaption");
  let name;
  const save = button("Save SVG", () => saveSvg(stage.firstChild, name), { class: "save" });
  parent.replaceChildren(html("figure", {}, html("div", { class: "tools" }, tools, save), stage, below, caption));
  return (picture, fileName, text) => {
    name = fileName;
    stage.replaceChildren(picture);
    caption.textContent = text;
  };
}
