// Where a network's nodes go. A layout has `points` (a Map from channel to [x, y]), the `spacing` between neighbours,
// `axes` to draw, `bend(a, b)` for a link's control point, `name(channel, text, radius, below)` for a label,
// whether all `namesFit`, and a `caption`.

const networkWidth = 540;

/** Each channel's place on the array, with the axes' titles; null if some place is unknown. */
function electrodePlaces(well) {
  if (well.channels.every((channel) => channel.position_um)) {
    return {
      places: well.channels.map((channel) => channel.position_um),
      titles: ["x (µm)", "y (µm)"],
      smallestStep: 0,
    };
  }
  const digits = well.channels.map(
    ({ label: name }) => name.startsWith(`${well.name}_`) && /^[A-Z]\d+_(\d)(\d)$/.exec(name),
  );
  if (!digits.every(Boolean)) return null;
  const places = digits.map(([, column, row]) => [Number(column), Number(row)]);
  return { places, titles: ["Electrode column", "Electrode row"], smallestStep: 1 };
}

function arrayLayout({ places, titles, smallestStep }) {
  const [left, top, side] = [62, 6, 440];
  const ends = [0, 1].map((axis) => [least(places, (place) => place[axis]), greatest(places, (place) => place[axis])]);
  const spans = ends.map(([low, high]) => high - low);
  const longest = Math.max(...spans) || 1;
  // Both axes have one scale, unless that would leave a probe as a thin line.
  const [x, y] = ends.map(([low, high], axis) => {
    const reach = 0.58 * (spans[axis] > 0 && spans[axis] < longest / 4 ? spans[axis] : longest);
    const [from, to] = axis === 0 ? [left, left + side] : [top + side, top];
    return scale((low + high) / 2 - reach, (low + high) / 2 + reach, from, to);
  });

  const sites = new Map();
  places.forEach((place, channel) => sites.set(`${place}`, [...(sites.get(`${place}`) ?? []), channel]));
  const crowded = sites.size < places.length;
  const pitch = side / 1.16 / Math.max(3, Math.sqrt(sites.size));
  const points = new Map();
  for (const channels of sites.values()) {
    const away = channels.length > 1 ? Math.min(14, pitch / 4) : 0;
    channels.forEach((channel, i) => {
      const angle = (2 * Math.PI * i) / channels.length;
      points.set(channel, [
        x(places[channel][0]) + away * Math.sin(angle),
        y(places[channel][1]) - away * Math.cos(angle),
      ]);
    });
  }
  return {
    points,
    spacing: crowded ? pitch / 2 : pitch,
    axes: [
      bottomAxis(x, y.from, ticks(x, 8, smallestStep), titles[0]),
      leftAxis(y, x.from, ticks(y, 8, smallestStep), titles[1]),
    ],
    bend: ([ax, ay], [bx, by]) => [(ax + bx) / 2 + (by - ay) * 0.14, (ay + by) / 2 - (bx - ax) * 0.14],
    name: (channel, text, radius, below) => {
      const [atX, atY] = points.get(channel);
      return label(atX, atY + (radius + 7) * (below ? 1 : -1), text, { "font-size": sites.size > 16 ? 10 : 12 });
    },
    namesFit: !crowded && sites.size <= 64,
    caption:
      (smallestStep
        ? "Electrodes are placed by the column and row in their names."
        : "Channels are at their places on the array.") + (crowded ? " Units of one electrode are set around it." : ""),
  };
}

/** The channels of `links`, each as soon after its source as may be, so that few links cross. */
function followingLinks(links) {
  const targets = new Map(links.map((link) => [link.from, []]));
  for (const link of links) targets.get(link.from).push(link.to);
  const driven = new Set(links.map((link) => link.to));
  const waiting = [...targets.keys()].sort((a, b) => driven.has(b) - driven.has(a) || b - a);
  const order = new Set();
  while (waiting.length > 0) {
    const channel = waiting.pop();
    if (!order.has(channel)) waiting.push(...[...(targets.get(channel) ?? [])].reverse());
    order.add(channel);
  }
  return [...order];
}

function circleLayout(links) {
  const channels = followingLinks(links);
  const [centreX, centreY, ring] = [networkWidth / 2, 245, 190];
  const angles = new Map(channels.map((channel, i) => [channel, (2 * Math.PI * i) / channels.length - Math.PI / 2]));
  const at = (channel, radius) => [
    centreX + radius * Math.cos(angles.get(channel)),
    centreY + radius * Math.sin(angles.get(channel)),
  ];
  const spacing = (2 * Math.PI * ring) / channels.length;
  return {
    points: new Map(channels.map((channel) => [channel, at(channel, ring)])),
    spacing,
    axes: [],
    bend: ([ax, ay], [bx, by]) => {
      const inwards = (0.36 * Math.hypot(bx - ax, by - ay)) / ring;
      return [
        (ax + bx) / 2 + (centreX - (ax + bx) / 2) * inwards + (by - ay) * 0.1,
        (ay + by) / 2 + (centreY - (ay + by) / 2) * inwards - (bx - ax) * 0.1,
      ];
    },
    name: (channel, text, radius) => {
      const onLeft = Math.cos(angles.get(channel)) < -1e-9;
      const turn = {
        anchor: onLeft ? "end" : "start",
        angle: (angles.get(channel) * 180) / Math.PI + (onLeft ? 180 : 0),
      };
      const size = { "font-size": spacing < 7 ? 11 : Math.min(11, spacing) };
      if (spacing > 30 && text.length <= 3) return label(...at(channel, ring + radius + 13), text);
      return label(...at(channel, ring + radius + 4), text, { ...turn, ...size });
    },
    namesFit: spacing >= 7,
    caption: "The electrodes’ places are not known, so the linked channels stand around a circle.",
  };
}

function networkLayout(well, links) {
  const known = electrodePlaces(well);
  return known ? arrayLayout(known) : circleLayout(links);
}
