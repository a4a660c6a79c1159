// The report's sentences about bursts, synchrony and order.

/** Of the values that are defined; null if none is. */
function medianOf(wells, key) {
  const values = wells.map((well) => well.values[key] ?? null).filter((value) => value !== null);
  values.sort((a, b) => a - b);
  return values.length > 0 ? (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2 : null;
}

function orderInWords({ values, orders }) {
  if (!ran("order")) return "";
  if (orders.length === 0) return "Too few network bursts were seen from their start to tell whether electrodes join them in an order.";
  if (!values.has_order) return "No order in which electrodes join the bursts stands out.";
  const leaders = values.leaders ? `, led by ${values.leaders}` : "";
  const repeats =
    values.order_reliability === null
      ? ""
      : `, and it repeats between the halves of the recording with a correlation of ${fixed(values.order_reliability, 2)}`;
  return (
    (values.orders > 1
      ? `Electrodes join the bursts in ${values.orders} distinct orders. The commonest has ` +
        `${counted(orders[0].bursts, "burst")}${leaders}.`
      : `Electrodes join the bursts in an order${leaders}.`) +
    ` Its latencies have an SD of ${rounded(values.latency_sd_ms)} ms${repeats}.`
  );
}

function wellActivityInWords(well) {
  const { values, bursts } = well;
  if (!bursts || values.spikes === 0) return "";
  const pace = ran("measures")
    ? `, ${rounded(values.network_bursts_per_min)} a minute, which last ${rounded(values.network_burst_duration_s)} s ` +
      `on average and hold ${fixed(values.percent_in_network_bursts)}% of the spikes`
    : "";
  return [
    `The ${isPlate ? "well" : "culture"} has ${counted(bursts.count, "network burst")}${bursts.count > 0 ? pace : ""}.`,
    values.sttc !== null && `Its synchrony (STTC) is ${fixed(values.sttc, 2)}.`,
    bursts.count > 0 && orderInWords(well),
  ]
    .filter(Boolean)
    .join(" ");
}

function activityInWords() {
  const { wells } = data;
  if (!isPlate || !wells[0].bursts) return isPlate ? "" : wellActivityInWords(wells[0]);
  const bursting = wells.filter((well) => well.bursts.count > 0);
  const ordered = ran("order") ? `, and ${wells.filter((well) => well.values.has_order).length} an order within them` : "";
  const [rate, sttc] = ["network_bursts_per_min", "sttc"].map((key) => medianOf(wells, key));
  return (
    `Of ${counted(wells.length, "well")}, ${bursting.length} ${bursting.length === 1 ? "has" : "have"} network ` +
    `bursts${ordered}.` +
    (sttc === null ? "" : ` The medians are ${rounded(rate)} network bursts a minute and an STTC of ${fixed(sttc, 2)}.`)
  );
}
