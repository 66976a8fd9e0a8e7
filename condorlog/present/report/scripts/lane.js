// Draws one lane of the timeline, and tells what is at a point of it.

const isUpper = (cause) => cause.name !== "ok";
const halfOf = (cause) => (isUpper(cause) ? [4, 50] : [54, 96]);
const endOfMark = (mark) => mark.until ?? WHOLE.until;
const isDown = (mark) => mark.kind === "crash" || mark.kind === "stop";

/** `lane` is null for a row that stands for several machines. `fitting` are its attempts of all times. */
function laneRow(label, lane, fitting, style = "") {
  const tries = fitting.filter(overlapsView);
  const byCause = groupedBy(tries, (attempt) => attempt.outcome.cause);
  const openRuns = fitting.filter((run) => run.latestEnd !== null && run.latestEnd >= state.since && run.end <= state.until);
  const marks = (lane?.marks ?? []).filter((mark) => mark.time <= state.until && endOfMark(mark) >= state.since);
  const ownCycles = lane?.daemon === "negotiator" ? cycles.filter((cycle) => isInView(cycle.start)) : [];
  const contents = { lane, tries, byCause, openRuns, marks, ownCycles };
  const glyphs = marks
    .filter((mark) => (mark.kind === "crash" || mark.kind === "restart") && isInView(mark.time))
    .map((mark) => html("i", { class: `glyph ${mark.kind}`, style: { left: percentOf(mark.time) } }));
  const describe = (time, upper) => describePoint(contents, attemptsAt(contents, time, upper), time);
  const open = (time, upper) => {
    const [attempt] = attemptsAt(contents, time, upper);
    if (attempt) visit(placeOf(attempt));
  };
  return html(
    "div",
    { class: `row lane ${style} ${lane?.isAtFault ? "at-fault" : ""}` },
    label,
    track(shapesOf(contents), { lane, glyphs, describe, open }),
    tallyOf(contents),
  );
}

function shapesOf({ tries, byCause, openRuns, marks, ownCycles }) {
  const bands = (some) => some.map((mark) => box(xOf(mark.time), xOf(endOfMark(mark)), 0, HEIGHT));
  const cycleSpans = ownCycles.map(({ start, length }) => ({ start, end: start + (length ?? 0) }));
  const unknownSpans = openRuns.map((run) => ({ start: run.end, end: run.latestEnd })).sort((a, b) => a.start - b.start);
  return [
    shape("absent", bands(marks.filter((mark) => mark.kind === "absent"))),
    shape("down", bands(marks.filter(isDown))),
    shape("cycle", bars(cycleSpans, 54, 96, 1)),
    shape("no-end", bars(unknownSpans, 71, 79)),
    // Failures come first among the causes, and are drawn last, on top.
    ...[...causes.values()].reverse().map((cause) => shape(cause.tone, bars(byCause.get(cause) ?? [], ...halfOf(cause)))),
    tries.includes(state.chosen) && outline(state.chosen),
  ];
}

function outline(attempt) {
  const left = xOf(attempt.start);
  const d = box(left - 2, Math.max(xOf(attempt.end) - 1, left + THINNEST) + 2, ...halfOf(attempt.outcome.cause));
  return svg("path", { class: "chosen", d, "vector-effect": "non-scaling-stroke" });
}

const reach = () => (lengthDrawn() / WIDTH) * (THINNEST + 1);

/** Those within reach of the pointer: first the ones in its half of the lane, and of those the nearest. */
function attemptsAt({ tries, openRuns }, time, upper) {
  const distance = (attempt) => Math.max(attempt.start - time, time - attempt.end, 0);
  const inOtherHalf = (attempt) => isUpper(attempt.outcome.cause) !== upper;
  const near = reach();
  const logged = tries.filter((attempt) => distance(attempt) <= near);
  const unlogged = openRuns.filter((run) => time > run.end + near && time <= run.latestEnd);
  return [...logged, ...unlogged].sort((a, b) => inOtherHalf(a) - inOtherHalf(b) || distance(a) - distance(b));
}

function describeMark({ kind, time, until, text }) {
  const what = kind === "absent" ? capitalised(text) : text;
  return `${what}: ${until === null ? `${momentOf(time)} until the logs end` : spanOf(time, until)}`;
}

function describePoint({ lane, marks, ownCycles }, [attempt, ...others], time) {
  const lines = marks
    .filter((mark) => time >= mark.time - 2 * reach() && time <= endOfMark(mark) + 2 * reach())
    .map(describeMark);
  if (attempt) {
    lines.push(titleOf(attempt), `${attempt.outcome.cause.name}, ${timesOf(attempt)}`);
    if (reasonOf(attempt)) lines.push(`Reason: ${reasonOf(attempt)}`);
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
