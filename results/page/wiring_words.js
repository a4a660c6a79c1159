// The report's sentences on how far links and sequences can be trusted.

const usesMethod = (method) => data.wells.some((well) => well.values.link_method === method);

const doubtsInWords = {
  unseen_neuron: "unseen neuron",
  one_axon: "one axon",
  rhythm: "rhythm",
  stimulus: "stimulus",
  burst_order: "burst order",
  brief: "a few seconds",
};

const doubtMeanings = {
  unseen_neuron: "it is as weak as the peaks that paths through unrecorded cells make here",
  one_axon: "it is too quick and exact for a synapse, as when one spike passes two electrodes",
  rhythm: "a rhythm that many channels share could make it",
  stimulus: "it recurs at a fixed period, as responses to a stimulus do",
  burst_order: "it may only retrace the order in which channels join bursts",
  brief: "most of it comes from a few seconds of the recording",
};

/** Explains the doubts that `rows` have. */
const doubtKey = (rows) =>
  Object.keys(doubtMeanings)
    .filter((doubt) => rows.some((row) => row.doubt === doubt))
    .map((doubt) =>
      html(
        "span",
        {},
        html("b", {}, doubtsInWords[doubt]),
        `: ${doubtMeanings[doubt]}`,
        doubt === "burst_order" && !byId("order-section").hidden && [" (", html("a", { href: "#order-section", click: showOrder }, "see that map"), ")"],
        ". ",
      ),
    );

/** Scrolls there, as the address holds the well. */
function showOrder(event) {
  event.preventDefault();
  byId("order-section").scrollIntoView();
}

const errorRateInWords = () =>
  `Were ${isPlate ? "a well" : "the culture"} unconnected, the chance of any finding would be under ` +
  `${percent(data.options.alpha)}, as measured in simulations. ` +
  (usesMethod("window")
    ? "With the window test, that does not hold under a rhythm, a stimulus or unequal latencies in bursts."
    : "Cells that were not recorded can still make a pair look linked.");

function modesInWords({ values }) {
  if (values.shared_modes === null) return "";
  if (values.shared_modes === 0) return "No timing that many channels share was found.";
  const traits = [
    values.rhythm_hz !== null && `share a rhythm of about ${fixed(values.rhythm_hz)} Hz`,
    values.unequal_latencies && "follow shared events at unequal delays",
    values.locked_responses && "keep time with such events to a few milliseconds, as after a stimulus or a sharp onset",
  ].filter(Boolean);
  return (
    `The model allowed for up to ${counted(values.shared_modes, "shared mode")} of firing. ` +
    (traits.length > 0 ? `The channels ${traits.join(", and ")}.` : "They show only that rates rise and fall together.")
  );
}

const halvesInWords = ({ values }) =>
  values.links_both_halves === null
    ? ""
    : `Analysed alone, the first half of the recording gives ${counted(values.links_first_half, "link")} without a ` +
      `doubt and the second half ${fixed(values.links_second_half)}; ${fixed(values.links_both_halves)} ` +
      `${values.links_both_halves === 1 ? "is" : "are"} in both.`;
