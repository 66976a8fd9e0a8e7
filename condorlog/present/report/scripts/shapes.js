// What tracks are drawn with. All bars of one colour are one path, so the page grows with its width and not with the pool.

const HEIGHT = 100;
const THINNEST = 3;

const box = (left, right, top, bottom) => `M${left.toFixed(1)} ${top}H${right.toFixed(1)}V${bottom}H${left.toFixed(1)}Z`;
const shape = (style, boxes) => boxes.length > 0 && svg("path", { class: style, d: boxes.join("") });

/** Bars for things with a start and an end, in order of their start. Those that overlap become one. */
function bars(items, top, bottom, thinnest = THINNEST) {
  const merged = [];
  for (const { start, end } of items) {
    const left = xOf(start);
    const right = Math.max(xOf(end) - 1, left + thinnest); // the gap tells one attempt from the next
    const last = merged.at(-1);
    if (last && left <= last.right) last.right = Math.max(last.right, right);
    else merged.push({ left, right });
  }
  return merged.map(({ left, right }) => box(left, right, top, bottom));
}

/**
 * Time that the log of `lane` does not cover is hatched.
 * `describe` and `open` are given the time under the pointer, and whether that is in the upper half.
 */
function track(shapes, { lane, glyphs = [], describe, open }) {
  const grid = shape("grid", ticks().map((time) => box(xOf(time), xOf(time) + 0.7, 0, HEIGHT)));
  const at = (event) => {
    const { top, height } = event.currentTarget.getBoundingClientRect();
    return [timeAt(event.currentTarget, event.clientX), event.clientY < top + height / 2];
  };
  return html(
    "div",
    {
      class: "track",
      onpointermove: (event) => showTooltip(event, event.buttons ? "" : describe(...at(event))),
      onpointerleave: hideTooltip,
      onclick: (event) => open?.(...at(event)),
    },
    lane ? gapsOf(lane).map(hatching) : [],
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true }, grid, shapes),
    glyphs,
  );
}

/** The parts of the view that a lane's log does not cover. */
function gapsOf(lane) {
  const gaps = [];
  const rightEdge = leftEdge() + lengthDrawn();
  let start = leftEdge();
  for (const [first, last] of [...lane.covered, [rightEdge, rightEdge]]) {
    if (first > start && start < rightEdge) gaps.push({ start, end: first });
    start = Math.max(start, last);
  }
  return gaps;
}

function hatching({ start, end }) {
  return html("i", { class: "uncovered", style: { left: percentOf(start), right: `calc(100% - ${percentOf(end)})` } });
}
