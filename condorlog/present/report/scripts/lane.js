// Draws one lane of the timeline, and tells what is at a point of it.

const isUpper = (cause) => cause.name !== "ok";
const halfOf = (cause) => (isUpper(cause) ? [4, 50] : [54, 96]);
const endOfMark = (mark) => mark.backAt ?? WHOLE.to;

/** `lane` is null for a row that stands for several machines. */
function laneRow(label, lane, tries, style = "") {
  const byCause = groupedBy(tries, (attempt) => attempt.outcome.cause);
  const marks = (lane?.marks ?? []).filter((mark) => mark.time <= state.to && endOfMark(mark) >= state.from);
  const outages = marks.filter((mark) => mark.kind !== "restart");
  const ownCycles = lane?.daemon === "negotiator" ? cycles.filter((cycle) => isInView(cycle.start)) : [];
  const cycleSpans = ownCycles.map(({ start, length }) => ({ start, end: start + (length ?? 0) }));
  const shapes = [
    shape("down", outages.map((mark) => box(xOf(mark.time), xOf(endOfMark(mark)), 0, HEIGHT))),
    shape("cycle", bars(cycleSpans, 54, 96, 1)),
    // Failures come first among the causes, and are drawn last, on top.
    ...[...causes.values()].reverse().map((cause) => shape(cause.tone, bars(byCause.get(cause) ?? [], ...halfOf(cause)))),
    tries.includes(state.chosen) && outline(state.chosen),
  ];
  const glyphs = marks
    .filter((mark) => mark.kind !== "stop" && isInView(mark.time))
    .map((mark) => html("i", { class: `glyph ${mark.kind}`, style: { left: percentOf(mark.time) } }));
  const describe = (time, upper) => describePoint(lane, marks, ownCycles, attemptsAt(tries, time, upper), time);
  const open = (time, upper) => {
    const [attempt] = attemptsAt(tries, time, upper);
    if (attempt) openAttempt(attempt);
  };
  const blackHole = lane?.daemon === "startd" && !style && !isFiltered() && ranNothing(byCause);
  return html(
    "div",
    { class: `row lane ${style} ${blackHole ? "black-hole" : ""}` },
    label,
    track(shapes, { lane, glyphs, describe, open }),
    tallyOf(lane, byCause, marks, ownCycles, blackHole),
  );
}

function outline(attempt) {
  const left = xOf(attempt.start);
  const d = box(left - 2, Math.max(xOf(attempt.end) - 1, left + THINNEST) + 2, ...halfOf(attempt.outcome.cause));
  return svg("path", { class: "chosen", d, "vector-effect": "non-scaling-stroke" });
}

const ranNothing = (byCause) => byCause.size > 0 && [...byCause.keys()].every((cause) => cause.isFailure);

function tallyOf(lane, byCause, marks, ownCycles, blackHole) {
  const count = (test) => [...byCause].reduce((sum, [cause, alike]) => sum + (test(cause) ? alike.length : 0), 0);
  const failures = [...byCause.keys()].filter((cause) => cause.isFailure);
  const [crashes, restarts] = ["crash", "restart"].map((kind) => marks.filter((mark) => mark.kind === kind).length);
  const some = (n, words) => n > 0 && `${numberOf(n)} ${words}`;
  const bad = [
    some(crashes, crashes === 1 ? "crash" : "crashes"),
    some(count((cause) => cause.isFailure), failures.length === 1 ? failures[0].name : "failed"),
    blackHole && "0 ok",
  ].filter(Boolean);
  const rest = [
    some(count((cause) => cause.name === "ok"), "ok"),
    some(count((cause) => cause.tone === "rejected"), "rejected"),
    some(count((cause) => cause.name === "unknown"), "unknown"),
    ownCycles.length > 0 && counted(ownCycles.length, "cycle"),
    restarts > 0 && counted(restarts, "restart"),
    lane?.covered.length === 0 && `no ${lane.log}`,
  ].filter(Boolean);
  const whole = [...bad, ...rest].join(", ");
  const bold = bad.join(", ");
  return html("span", { class: "tally" }, html("b", {}, bold), whole.slice(bold.length));
}

const reach = () => ((state.to - state.from) / WIDTH) * (THINNEST + 1);

/** Those within reach of the pointer: first the ones in its half of the lane, and of those the nearest. */
function attemptsAt(tries, time, upper) {
  const distance = (attempt) => Math.max(attempt.start - time, time - attempt.end, 0);
  const inOtherHalf = (attempt) => isUpper(attempt.outcome.cause) !== upper;
  const near = reach();
  return tries
    .filter((attempt) => distance(attempt) <= near)
    .sort((a, b) => inOtherHalf(a) - inOtherHalf(b) || distance(a) - distance(b));
}

function describePoint(lane, marks, ownCycles, [attempt, ...others], time) {
  const lines = marks
    .filter((mark) => time >= mark.time - 2 * reach() && time <= endOfMark(mark) + 2 * reach())
    .map((mark) => `${mark.text}: ${spanOf(mark.time, mark.backAt ?? mark.time)}`);
  if (attempt) {
    lines.push(titleOf(attempt), `${attempt.outcome.cause.name}, ${spanOf(attempt.start, attempt.end)}`);
    if (others.length) lines.push(`${numberOf(others.length)} more here`);
  }
  const cycle = ownCycles.find(({ start, length }) => time >= start - reach() && time <= start + length + reach());
  if (cycle) lines.push(describeCycle(cycle));
  if (lane && gapsOf(lane).some((gap) => time >= gap.start && time <= gap.end)) {
    lines.push(lane.covered.length ? `The ${lane.log} does not cover ${momentOf(time)}` : `No ${lane.log} was read`);
  }
  return lines.join("\n") || momentOf(time);
}

function describeCycle({ start, length, matched, rejected }) {
  const took = length === null ? "no end logged" : durationOf(length);
  return `Cycle at ${momentOf(start)}\n${took}, ${numberOf(matched)} matched, ${numberOf(rejected)} rejected`;
}
