// Zooming and panning, by button, key, wheel and drag.

const NARROWEST_VIEW = 4 * SECOND;
const SHORTEST_DRAG = 6; // pixels; less is a click

function showSpan(from, to) {
  const length = Math.min(Math.max(to - from, NARROWEST_VIEW), WHOLE.to - WHOLE.from);
  const start = Math.max(Math.min((from + to - length) / 2, WHOLE.to - length), WHOLE.from);
  update({ from: start, to: start + length });
}

function zoom(factor, around = (state.from + state.to) / 2) {
  showSpan(around - (around - state.from) * factor, around + (state.to - around) * factor);
}

function pan(direction) {
  const shift = (direction * (state.to - state.from)) / 4;
  showSpan(state.from + shift, state.to + shift);
}

const MOVES = [
  { button: "zoom-in", keys: ["+", "="], move: () => zoom(0.5) },
  { button: "zoom-out", keys: ["-"], move: () => zoom(2) },
  { button: "earlier", keys: ["ArrowLeft"], move: () => pan(-1) },
  { button: "later", keys: ["ArrowRight"], move: () => pan(1) },
  { button: "whole", keys: ["0"], move: () => update(WHOLE) },
];

function setUpZoom() {
  for (const { button, move } of MOVES) byId(button).addEventListener("click", move);
  byId("lanes").addEventListener("keydown", (event) => {
    const found = MOVES.find(({ keys }) => keys.includes(event.key));
    if (!found || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    found.move();
  });
  for (const plot of document.querySelectorAll(".plot")) {
    plot.addEventListener("pointerdown", (event) => startDrag(plot, event));
    plot.addEventListener("wheel", zoomByWheel, { passive: false });
  }
}

/** Only with Ctrl, which is also how a pinch arrives: the plain wheel scrolls the page. */
function zoomByWheel(event) {
  const under = event.target.closest(".track");
  if (!under || !event.ctrlKey) return;
  event.preventDefault();
  zoom(event.deltaY > 0 ? 1.25 : 0.8, timeAt(under, event.clientX));
}

function startDrag(plot, down) {
  const under = down.target.closest(".track");
  if (!under || down.button !== 0) return;
  const brush = plot.appendChild(html("div", { class: "brush" }));
  const dragging = new AbortController();
  const on = (type, listener) => addEventListener(type, listener, { signal: dragging.signal });
  const edges = (event) => [down.clientX, event.clientX].sort((a, b) => a - b);
  const stop = () => {
    dragging.abort();
    brush.remove();
  };
  on("pointermove", (event) => {
    const [left, right] = edges(event);
    Object.assign(brush.style, { left: `${left - plot.getBoundingClientRect().left}px`, width: `${right - left}px` });
  });
  on("pointercancel", stop);
  on("pointerup", (event) => {
    stop();
    const [left, right] = edges(event);
    if (right - left >= SHORTEST_DRAG) showSpan(timeAt(under, left), timeAt(under, right));
  });
}
