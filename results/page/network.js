// The network: arrows for excitatory links, bars for inhibitory ones.

const linkColour = (link) => (link.kind === "inhibitory" ? colours.blue : colours.vermilion);

/** How many times the count differs from the expected one, either way. */
const strength = (link) => Math.max(link.effect, 1 / link.effect);

/** A curve from `start` to `end` that bends towards `control`, with the head of its kind. */
function arrow(link, start, control, end, width) {
  const length = Math.hypot(end[0] - control[0], end[1] - control[1]) || 1;
  const [alongX, alongY] = [(end[0] - control[0]) / length, (end[1] - control[1]) / length];
  const near = (back, aside) =>
    `${tidy(end[0] - back * alongX - aside * alongY)} ${tidy(end[1] - back * alongY + aside * alongX)}`;
  const size = 4.5 + 1.6 * width;
  const inhibits = link.kind === "inhibitory";
  const head = inhibits
    ? `M${near(0, size * 0.6)}L${near(0, -size * 0.6)}L${near(2, -size * 0.6)}L${near(2, size * 0.6)}z`
    : `M${near(0, 0)}L${near(size, size * 0.4)}L${near(size, -size * 0.4)}z`;
  const curve = `M${start.map(tidy).join(" ")}Q${control.map(tidy).join(" ")} ${near(inhibits ? 1 : size * 0.8, 0)}`;
  return {
    curve,
    shapes: [stroke(curve, linkColour(link), tidy(width), link.doubt ? { "stroke-dasharray": "3 3" } : {}), svg("path", { d: head, fill: linkColour(link) })],
  };
}

function networkKey(y) {
  return ["excitatory", "inhibitory"].map((kind, i) => {
    const x = 170 + 120 * i;
    return [arrow({ kind }, [x, y], [x + 14, y], [x + 28, y], 1.6).shapes, label(x + 35, y, kind, { anchor: "start" })];
  });
}

function drawNetwork(well, links, current, choose) {
  const layout = networkLayout(well, links);
  const linked = new Set(links.flatMap((link) => [link.from, link.to]));
  const mostSpikes = greatest(well.channels, (channel) => channel.spikes);
  const radius = (channel) =>
    clamp(layout.spacing / 4.5, 2, 8) * (0.45 + 0.55 * Math.sqrt(well.channels[channel].spikes / mostSpikes));
  const widthOf = scale(
    0,
    Math.log(clamp(greatest(links, strength), 2, 50)),
    links.length > 30 ? 0.3 : 0.8,
    links.length > 30 ? 2 : 2.6,
  );
  const { names, note } = briefNames(well);

  function drawLink(link) {
    const [start, target] = [layout.points.get(link.from), layout.points.get(link.to)];
    const control = layout.bend(start, target);
    const short = Math.min(1, (radius(link.to) + 1.5) / Math.hypot(target[0] - control[0], target[1] - control[1]));
    const end = target.map((part, axis) => part + (control[axis] - part) * short);
    const { curve, shapes } = arrow(
      link,
      start,
      control,
      end,
      widthOf(Math.min(widthOf.high, Math.log(strength(link)))),
    );
    return svg(
      "g",
      {
        class: "link choosable",
        click: () => choose(link),
        opacity: link === current || links.length <= 60 ? 1 : 0.65,
      },
      svg(
        "title",
        {},
        `${pathOf(well, [link.from, link.to])}: ${fixed(link.delay_ms, 1)} ms, effect ${rounded(link.effect)}`,
      ),
      stroke(curve, link === current ? "#f7efa0" : "transparent", 11, {
        class: "screen-only",
        "stroke-linecap": "round",
      }),
      shapes,
    );
  }

  const nodes = [...layout.points].map(([channel, [x, y]]) =>
    svg(
      "circle",
      { cx: tidy(x), cy: tidy(y), r: tidy(radius(channel)), fill: linked.has(channel) ? colours.ink : colours.faint },
      svg("title", {}, `${well.channels[channel].label}: ${counted(well.channels[channel].spikes, "spike")}`),
    ),
  );
  const named = layout.namesFit ? [...linked] : [current.from, current.to];
  const lower = layout.namesFit
    ? null
    : [...named].sort((a, b) => layout.points.get(b)[1] - layout.points.get(a)[1])[0];
  const weakestFirst = [...links.filter((link) => link !== current).reverse(), current];
  return {
    picture: drawing(
      networkWidth,
      516,
      "Functional network",
      layout.axes,
      weakestFirst.map(drawLink),
      nodes,
      svg(
        "g",
        {
          "pointer-events": "none",
          stroke: "#fff",
          "stroke-width": 3,
          "stroke-linejoin": "round",
          "paint-order": "stroke",
        },
        named.map((channel) => layout.name(channel, names[channel], radius(channel), channel === lower)),
      ),
      networkKey(505),
    ),
    caption: `${layout.caption} ${note}`.trim(),
  };
}

/** `choose(link)` is called when the reader picks one. Returns `mark(link)`. */
function showNetwork(parent, well, choose) {
  const trusted = well.links.filter((link) => !link.doubt).length;
  const limits = [...new Set([...[25, 100, 400].filter((limit) => limit < trusted), trusted, well.links.length])].filter(Boolean);
  function nameOf(limit) {
    if (limit === well.link_rows) return `all ${fixed(limit)} links`;
    if (limit === linkCount(well)) return `the ${fixed(limit)} without a doubt`;
    return `the ${limit > trusted ? "first" : "strongest"} ${fixed(limit)}`;
  }
  let limit = trusted > 0 ? Math.min(100, trusted) : well.links.length;
  let current;
  const show = figure(
    parent,
    limits.length > 1 &&
      menu(
        "Draw",
        limits.map(nameOf),
        (index) => {
          limit = limits[index];
          mark(current);
        },
        limits.indexOf(limit),
      ),
  );

  function mark(link) {
    current = link;
    const links = [...new Set([...well.links.slice(0, limit), current])];
    const { picture, caption } = drawNetwork(well, links, current, choose);
    const part =
      links.length < well.link_rows ? `${fixed(links.length)} of ${fixed(well.link_rows)} links are drawn. ` : "";
    const dashes = links.some((link) => link.doubt) ? " Dashed ones are in doubt." : "";
    show(
      picture,
      fileName(well, "network"),
      `${part}${caption} Larger dots fire more, and thicker links have larger effects.${dashes}`,
    );
  }
  return mark;
}
