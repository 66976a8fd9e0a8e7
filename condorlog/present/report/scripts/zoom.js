// Zooming and panning, by button, key, wheel and drag.

const NARROWEST_VIEW = 2 * SECOND;
const SHORTEST_DRAG = 6; // pixels; less is a click

/** The view begins and ends on whole seconds, so that the times printed are the times counted. */
function showSpan(since, until, gesture) {
  const wholeSeconds = (time) => Math.round(time / SECOND) * SECOND;
  const length = Math.min(Math.max(wholeSeconds(until - since), NARROWEST_VIEW), WHOLE.until - WHOLE.since);
  const start = Math.max(Math.min(wholeSeconds((since + until - length) / 2), WHOLE.until - length), WHOLE.since);
  change({ since: start, until: start + length }, gesture);
}

function zoom(factor, gesture, around = (state.since + state.until) / 2) {
  const length = Math.max(state.until - state.since, SECOND);
  const wanted = factor < 1 ? Math.min(length * factor, length - SECOND) : Math.max(length * factor, length + SECOND);
  const since = around - ((around - state.since) / length) * wanted;
  if (factor > 1 || length > NARROWEST_VIEW) showSpan(since, since + wanted, gesture);
}

function pan(direction, gesture) {
  const shift = direction * Math.max((state.until - state.since) / 4, SECOND);
  showSpan(state.since + shift, state.until + shift, gesture);
}

const MOVES = [
  { button: "zoom-in", keys: ["+", "="], move: (gesture) => zoom(0.5, gesture) },
  { button: "zoom-out", keys: ["-"], move: (gesture) => zoom(2, gesture) },
  { button: "earlier", keys: ["ArrowLeft"], move: (gesture) => pan(-1, gesture) },
  { button: "later", keys: ["ArrowRight"], move: (gesture) => pan(1, gesture) },
  { button: "whole", keys: ["0"], move: () => change(WHOLE) },
];

function setUpZoom() {
  for (const { button, move } of MOVES) byId(button).addEventListener("click", () => move());
  byId("timeline").addEventListener("keydown", (event) => {
    const found = MOVES.find(({ keys }) => keys.includes(event.key));
    if (!found || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    event.preventDefault();
    found.move(event.repeat ? "held key" : null);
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
  zoom(event.deltaY > 0 ? 1.25 : 0.8, "wheel", timeAt(under, event.clientX));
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
