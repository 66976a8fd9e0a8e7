// The time axis that all plots share. A track is WIDTH units wide, and is stretched to fit the page or the paper.

const WIDTH = 800;
const ROUND_STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 7, 14, 28, 56, 91, 182, 364].map((n) => n * DAY),
];

const LABEL_REMS = 5.5; // a date, and a gap to the next label

/** The margin keeps the view's first and last attempts off the edges, and gives a single moment some width. */
const margin = () => (state.until - state.since) / 100 || SECOND / 2;
const leftEdge = () => state.since - margin();
const lengthDrawn = () => state.until - state.since + 2 * margin();

const xOf = (time) => Math.min(Math.max(((time - leftEdge()) / lengthDrawn()) * WIDTH, 0), WIDTH);
const percentOf = (time) => `${(100 * xOf(time)) / WIDTH}%`;
const isInView = (time) => time >= state.since && time <= state.until;

/** How many labels fit side by side on a track. */
let labelRoom = 0;

/** True if the room has changed. */
function measureAxis() {
  const before = labelRoom;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  labelRoom = Math.min(Math.max(Math.floor(byId("axis").clientWidth / (LABEL_REMS * rem)), 2), 8);
  return labelRoom !== before;
}

function timeAt(track, clientX) {
  const box = track.getBoundingClientRect();
  return leftEdge() + Math.min(Math.max((clientX - box.left) / box.width, 0), 1) * lengthDrawn();
}

/** The shortest round length of time that cuts the view into no more than so many parts. */
function roundStep(parts) {
  const least = lengthDrawn() / parts;
  return ROUND_STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
}

function ticks() {
  const step = roundStep(labelRoom);
  const times = [];
  for (let time = Math.ceil(state.since / step) * step; time <= state.until; time += step) times.push(time);
  return times;
}

/** A label is centred on its tick, but for one that would then stick out of the track. */
function axisLabels() {
  const length = roundStep(labelRoom) < MINUTE ? 8 : 5;
  const halfLabel = WIDTH / labelRoom / 2;
  const inside = ticks().filter((time) => xOf(time) >= halfLabel && xOf(time) <= WIDTH - halfLabel);
  return (inside.length ? inside : ticks().slice(0, 1)).map((time) => {
    const style = { left: percentOf(time), translate: inside.length ? "-50%" : `-${percentOf(time)}` };
    return html("span", { style }, time % DAY ? clockOf(time).slice(0, length) : dateOf(time));
  });
}

const axisRow = () => html("div", { class: "row scale" }, html("div", { class: "axis" }, axisLabels()));
