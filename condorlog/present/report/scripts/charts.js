// Failures over time and the negotiation cycles. Each series has a row and a name, so none is told by colour alone.

const LOWEST_BAR = 4;

const column = (left, right, value, most) => box(left, right, HEIGHT - Math.max((94 * value) / most, LOWEST_BAR), HEIGHT);
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

function chartRow(label, shapes, describe, tally) {
  const figures = html("span", { class: "tally" }, tally);
  return html("div", { class: "row chart" }, html("span", { title: label }, label), track(shapes, { describe }), figures);
}

function drawFailures() {
  const byCause = groupedBy(state.visible, (attempt) => attempt.outcome.cause);
  const shown = [...causes.values()].filter((cause) => byCause.has(cause) && cause.name !== "ok");
  refill(
    byId("failure-chart"),
    !shown.some((cause) => cause.isFailure) && remark("No attempt in view failed."),
    shown.length > 0 && [axisRow(), ...shown.map((cause) => failureRow(cause, byCause.get(cause)))],
  );
}

function failureRow(cause, alike) {
  const step = roundStep(100);
  const binOf = (time) => Math.floor(time / step) * step;
  // A run that is cut short fails at its end, which may be hours after it began.
  const timeOf = (attempt) => Math.min(attempt.outcome.stage === "execution" ? attempt.end : attempt.start, state.to);
  const bins = groupedBy(alike, (attempt) => binOf(Math.max(timeOf(attempt), state.from)));
  const most = greatest([...bins.values()].map((bin) => bin.length));
  const columns = [...bins].map(([time, bin]) =>
    column(xOf(time), Math.max(xOf(time + step) - 1, xOf(time) + 1), bin.length, most),
  );
  const describe = (time) =>
    `${numberOf(bins.get(binOf(time))?.length ?? 0)} ${cause.name}\n${spanOf(binOf(time), binOf(time) + step)}`;
  const total = `${numberOf(alike.length)} ${cause.isFailure ? "failed" : cause.tone}`;
  return chartRow(cause.name, [shape(cause.tone, columns)], describe, [
    cause.isFailure ? html("b", {}, total) : total,
    `, at most ${numberOf(most)} in ${durationOf(step)}`,
  ]);
}

function drawCycles() {
  const shown = cycles.filter((cycle) => isInView(cycle.start));
  if (!shown.length) {
    refill(byId("cycle-chart"), remark(cycles.length ? "No cycle began in this time." : "The logs show no cycle."));
    return;
  }
  const lengths = shown.map((cycle) => cycle.length).filter((length) => length !== null).sort((a, b) => a - b);
  const lengthTally = lengths.length
    ? `median ${durationOf(lengths[lengths.length >> 1])}, longest ${durationOf(lengths.at(-1))}`
    : "no end logged";
  const countTally = (field) => {
    const counts = shown.map((cycle) => cycle[field]);
    return `${numberOf(counts.reduce((a, b) => a + b))} in all, at most ${numberOf(greatest(counts))} a cycle`;
  };
  refill(
    byId("cycle-chart"),
    axisRow(),
    cycleRow("cycle length", "cycle", shown, "length", lengthTally),
    cycleRow("matches", "ran", shown, "matched", countTally("matched")),
    cycleRow("rejections", "rejected", shown, "rejected", countTally("rejected")),
  );
}

function cycleRow(label, tone, shown, field, tally) {
  const most = greatest(shown.map((cycle) => cycle[field])) || 1;
  const width = Math.min(Math.max(WIDTH / shown.length / 4, 1), 5);
  // Of the cycles that fall on one spot, the tallest hides the others.
  const spots = groupedBy(shown.filter((cycle) => cycle[field] || field === "length"), (cycle) => Math.round(xOf(cycle.start)));
  const columns = [...spots].map(([x, here]) => column(x, x + width, greatest(here.map((cycle) => cycle[field])), most));
  const nearest = (time) => shown.reduce((a, b) => (Math.abs(b.start - time) < Math.abs(a.start - time) ? b : a));
  const negotiator = lanes.find((lane) => lane.daemon === "negotiator");
  return chartRow(label, [hatching(negotiator), shape(tone, columns)], (time) => describeCycle(nearest(time)), tally);
}
