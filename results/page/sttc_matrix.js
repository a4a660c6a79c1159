// The STTC of every pair of channels.

/** `valueAt(row, column)` is null where there is no pair. */
function sttcCells(sttc) {
  const cells = unpack(sttc.cells);
  const valueAt = (row, column) => {
    const [low, high] = [Math.min(row, column), Math.max(row, column)];
    const cell = cells[(high * (high + 1)) / 2 + low];
    return cell === 0 ? null : (cell - 1001) / 1000;
  };
  const side = Math.round((Math.sqrt(8 * cells.length + 1) - 1) / 2);
  return { side, valueAt, most: (greatest(cells, (cell) => cell) - 1001) / 1000 };
}

/** Drawn large, since not every viewer of a saved figure keeps the edges of pixels sharp. */
function matrixImage({ side, valueAt }, most, frame) {
  const pixels = Math.ceil(640 / side);
  const canvas = html("canvas", { width: side * pixels, height: side * pixels });
  const context = canvas.getContext("2d");
  for (let row = 0; row < side; ++row) {
    for (let column = 0; column < side; ++column) {
      context.fillStyle = valueAt(row, column) === null ? "#fff" : rampColour(valueAt(row, column) / most);
      context.fillRect(column * pixels, row * pixels, pixels, pixels);
    }
  }
  return imageOf(canvas, { class: "matrix", ...frame });
}

function drawSttc(well) {
  const cells = sttcCells(well.sttc);
  const [left, top, size] = [84, 6, 300];
  const key = scaleFromZero(Math.max(cells.most, 0.01), left + 40, left + size - 40, 5);
  const [x, y] = [left, top].map((from) => scale(0, well.channels.length, from, from + size));
  const isNamed = !well.sttc.by_module;
  const marks = isNamed ? channelMarks(briefNames(well).names, [], y) : ticks(y, 5, 1);
  const below = y.to + (isNamed ? 12 + 6.5 * greatest(marks, ([, name]) => name.length) : 24);
  return drawing(
    426,
    Math.ceil(below + 56),
    "STTC matrix",
    matrixImage(cells, key.high, { x: left, y: top, width: size, height: size }),
    leftAxis(y, left - 2, marks, isNamed ? "Channel" : "Channels, by module"),
    marks.map(([at, name, attributes]) =>
      isNamed
        ? label(x(y.valueAt(at)), y.to + 6, name, { ...attributes, anchor: "end", angle: -90 })
        : label(x(y.valueAt(at)), y.to + 12, name),
    ),
    colourKey(key, below + 4, rampColour, ticks(key, 5), "STTC"),
  );
}

function showSttc(parent, well) {
  if (!well.sttc) {
    parent.replaceChildren();
    return;
  }
  const { block } = well.sttc;
  figure(parent)(
    drawSttc(well),
    fileName(well, "sttc"),
    `How much more often two channels fire within ${data.options.sttc_window_ms} ms than chance would have it: 0 is ` +
      `no more, 1 is always. The mean is ${fixed(well.values.sttc, 3)}.` +
      (block > 1 ? ` A cell is the mean of ${block} by ${block} channels.` : ""),
  );
}
