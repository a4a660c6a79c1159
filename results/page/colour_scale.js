// Colours for quantities, and their key.

/** From dark violet at 0 to yellow at 1. Lightness rises throughout, so it survives grey print and colour blindness. */
function ramp(share) {
  const stops = [
    [68, 1, 84],
    [59, 82, 139],
    [33, 145, 140],
    [94, 201, 98],
    [253, 231, 37],
  ];
  const at = clamp(share, 0, 1) * (stops.length - 1);
  const low = Math.min(Math.floor(at), stops.length - 2);
  return stops[low].map((part, i) => Math.round(part + (at - low) * (stops[low + 1][i] - part)));
}

const rampColour = (share) => `rgb(${ramp(share).join(",")})`;

/** A bar along the scale `key`, with `colourOf(share)` from one end to the other. */
function colourKey(key, top, colourOf, marks, title) {
  const steps = 40;
  const width = (key.to - key.from) / steps;
  const swatches = Array.from({ length: steps }, (_, i) =>
    svg("rect", {
      x: tidy(key.from + width * i),
      y: top,
      width: tidy(width + (i + 1 < steps ? 0.5 : 0)),
      height: 8,
      fill: colourOf(i / (steps - 1)),
    }),
  );
  return [swatches, bottomAxis(key, top + 8, marks, title)];
}

/** An image of `canvas` for a drawing. */
function imageOf(canvas, attributes) {
  const node = svg("image", { preserveAspectRatio: "none", ...attributes });
  // Drawing programs know only the older form of a link.
  node.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
  return node;
}
