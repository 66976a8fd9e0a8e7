// Failures over time and the negotiation cycles. Each series has a row and a name, so none is told by colour alone.

const LOWEST_BAR = 4;

const column = (left, right, value, most) => box(left, right, HEIGHT - Math.max((94 * value) / most, LOWEST_BAR), HEIGHT);
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

/** Each row has a scale of its own, which `tallest` gives. */
function chartRow(label, plot, total, tallest) {
  const tally = html("span", { class: "tally" }, total, tallest && html("span", {}, `tallest bar: ${tallest}`));
  return html("div", { class: "row chart" }, html("span", { class: "name" }, label), plot, tally);
}

function drawFailures() {
  const unwell = state.visible.filter((attempt) => attempt.outcome.cause.name !== "ok");
  const byCause = groupedBy(unwell.filter((attempt) => isInView(attempt.failedAt)), (attempt) => attempt.outcome.cause);
  const shown = [...causes.values()].filter((cause) => byCause.has(cause));
  // A run can be in view and fail hours later.
  const elsewhen = unwell.filter((attempt) => attempt.outcome.cause.isFailure && !isInView(attempt.failedAt)).length;
  refill(
    byId("failure-chart"),
    unwell.length === 0 && remark("No failure is in view."),
    shown.length > 0 && [axisRow(), shown.map((cause) => failureRow(cause, byCause.get(cause)))],
    elsewhen > 0 && remark(`${counted(elsewhen, "attempt")} in the timeline's view failed before or after this time.`),
  );
}

function failureRow(cause, alike) {
  const step = roundStep(100);
  const binOf = (time) => Math.floor(time / step) * step;
  const bins = groupedBy(alike, (attempt) => binOf(attempt.failedAt));
  const most = greatest([...bins.values()].map((bin) => bin.length));
  const columns = [...bins].map(([time, bin]) =>
    column(xOf(time), Math.max(xOf(time + step) - 1, xOf(time) + 1), bin.length, most),
  );
  const describe = (time) =>
    `${numberOf(bins.get(binOf(time))?.length ?? 0)} ${cause.name}\n${spanOf(binOf(time), binOf(time) + step)}`;
  const count = numberOf(alike.length);
  const total = cause.isFailure ? html("b", {}, `${count} failed`) : html("span", {}, `${count} ${cause.tone}`);
  const plot = track([shape(cause.tone, columns)], { describe });
  return chartRow(cause.name, plot, total, `${numberOf(most)} in ${durationOf(step)}`);
}

function drawCycles() {
  const shown = cycles.filter((cycle) => isInView(cycle.start));
  if (!shown.length) {
    refill(byId("cycle-chart"), remark("No cycle began in this time."));
    return;
  }
  const lengths = shown.map((cycle) => cycle.length).filter((length) => length !== null).sort((a, b) => a - b);
  const median = lengths.length ? `median ${durationOf(lengths[lengths.length >> 1])}` : "no end logged";
  const sum = (field) => `${numberOf(shown.reduce((total, cycle) => total + cycle[field], 0))} in all`;
  refill(
    byId("cycle-chart"),
    axisRow(),
    cycleRow("cycle length", "cycle", shown, "length", median, durationOf),
    cycleRow("matches", "ran", shown.filter((cycle) => cycle.matched), "matched", sum("matched"), numberOf),
    cycleRow("rejections", "rejected", shown.filter((cycle) => cycle.rejected), "rejected", sum("rejected"), numberOf),
  );
}

function cycleRow(label, tone, shown, field, total, format) {
  const tallestOf = (some) => greatest(some.map((cycle) => cycle[field]));
  const most = tallestOf(shown);
  const width = Math.min(Math.max(WIDTH / shown.length / 4, 1), 5);
  // Of the cycles that fall on one spot, the tallest hides the others.
  const spots = groupedBy(shown, (cycle) => Math.round(xOf(cycle.start)));
  const columns = [...spots].map(([x, here]) => column(x, x + width, tallestOf(here), most || 1));
  const nearest = (time) => cycles.reduce((a, b) => (Math.abs(b.start - time) < Math.abs(a.start - time) ? b : a));
  const lane = lanes.find(({ daemon }) => daemon === "negotiator");
  const plot = track([shape(tone, columns)], { lane, describe: (time) => describeCycle(nearest(time)) });
  return chartRow(label, plot, html("span", {}, total), most > 0 && format(most));
}
