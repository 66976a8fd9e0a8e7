// The time axis that all plots share. A track is WIDTH units wide, and is stretched to fit the page or the paper.

const WIDTH = 800;
const ROUND_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 7, 14, 28, 91, 364].map((n) => n * DAY),
];

const xOf = (time) => Math.min(Math.max(((time - state.from) / (state.to - state.from)) * WIDTH, 0), WIDTH);
const percentOf = (time) => `${(100 * xOf(time)) / WIDTH}%`;
const isInView = (time) => time >= state.from && time <= state.to;

function timeAt(track, clientX) {
  const box = track.getBoundingClientRect();
  return state.from + Math.min(Math.max((clientX - box.left) / box.width, 0), 1) * (state.to - state.from);
}

/** The shortest round length of time that cuts the view into no more than so many parts. */
function roundStep(parts) {
  const least = (state.to - state.from) / parts;
  return ROUND_STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
}

function ticks() {
  const step = roundStep(8);
  const times = [];
  for (let time = Math.ceil(state.from / step) * step; time <= state.to; time += step) times.push(time);
  return times;
}

function axisRow() {
  const length = roundStep(8) < MINUTE ? 8 : 5;
  const labels = ticks().map((time) =>
    html("span", { style: { left: percentOf(time) } }, time % DAY ? clockOf(time).slice(0, length) : dateOf(time)),
  );
  return html("div", { class: "row" }, html("span"), html("div", { class: "axis" }, labels));
}
