// Reads what packed_numbers.hpp wrote. A well is unpacked only when it is opened.

const digitValues = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"].forEach((digit, value) => {
  digitValues[digit.charCodeAt(0)] = value;
});

function unpack(text) {
  const numbers = new Float64Array(text.length);
  let count = 0;
  let weight = 1;
  for (let i = 0; i < text.length; ++i) {
    const digit = digitValues[text.charCodeAt(i)];
    numbers[count] += (digit & 31) * weight;
    if (digit & 32) {
      weight *= 32;
    } else {
      weight = 1;
      ++count;
    }
  }
  return numbers.slice(0, count);
}

/** Rising times in seconds, from the steps between them. */
function unpackTimes(text) {
  const times = unpack(text);
  for (let i = 0, steps = 0; i < times.length; ++i) {
    steps += times[i];
    times[i] = data.raster.from_s + steps * data.raster.step_s;
  }
  return times;
}

/** The same, in consecutive groups of `size`. */
function unpackGroups(text, size) {
  const times = unpackTimes(text);
  return Array.from({ length: times.length / size }, (_, i) => times.subarray(i * size, (i + 1) * size));
}

/** A well's network bursts: the `times` of their ends, and the `order` that they follow, or 0. */
function burstsOf(well) {
  const orders = unpack(well.bursts?.orders ?? "");
  return unpackGroups(well.bursts?.times ?? "", 2).map((times, i) => ({ times, order: orders[i] }));
}

/** The part of rising `times` with from <= time <= to. */
function timesWithin(times, from, to) {
  const firstWhere = (holds) => {
    let [low, high] = [0, times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(times[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return times.subarray(
    firstWhere((time) => time >= from),
    firstWhere((time) => time > to),
  );
}
