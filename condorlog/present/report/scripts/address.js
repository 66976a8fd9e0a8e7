// Keeps the state in the address, as in `#attempt-4?job=12.0&since=2026-03-07T09:05:00`, for Back, reload and links.

const AMEND_AFTER = 150; // milliseconds; browsers limit how often a page may write its address
const SEEN = "seen"; // marks the entries of the history whose scroll position the browser restores

let lastGesture = null;
let amendment = null;

/** What a place says by itself. */
function impliedBy(place) {
  const [, kind, number] = /^(attempt|timeline-of)-(\d+)$/.exec(place) ?? [];
  return kind ? { [kind === "attempt" ? "attempt" : "finding"]: number } : {};
}

function addressOf(chosen) {
  const unsaid = { ...AT_FIRST, ...impliedBy(chosen.place) };
  const written = (name) => (name in WHOLE ? momentOf(chosen[name]).replace(" ", "T") : chosen[name]);
  const said = Object.keys(unsaid).filter((name) => chosen[name] !== unsaid[name]);
  const query = String(new URLSearchParams(said.map((name) => [name, written(name)]))).replaceAll("%3A", ":");
  return `#${chosen.place}${query && `?${query}`}`;
}

function stateAt(address) {
  const [, place, query] = /^#?([^?]*)(.*)$/.exec(address);
  const said = new URLSearchParams(query);
  const texts = Object.keys(AT_FIRST).filter((name) => said.has(name)).map((name) => [name, said.get(name)]);
  const [since, until] = Object.keys(WHOLE).map((name) => timeFor(name, said.get(name) ?? "", WHOLE.until) || WHOLE[name]);
  return { ...AT_FIRST, ...impliedBy(place), ...Object.fromEntries(texts), ...(spanWithin(since, until) ?? WHOLE), place };
}

/** The steps of one `gesture`, such as the letters typed into a field, share one entry of the history. */
function change(changes, gesture = null) {
  const before = addressOf(state);
  const amend = (address) => history.replaceState(SEEN, "", address);
  const goesOn = gesture && gesture === lastGesture;
  if (amendment && !goesOn) amend(before);
  dropAmendment();
  update({ place: "timeline", ...changes });
  if (goesOn) {
    amendment = setTimeout(() => amend(addressOf(state)), AMEND_AFTER);
  } else if (addressOf(state) !== before) {
    history.pushState(SEEN, "", addressOf(state));
    lastGesture = gesture;
  }
}

function dropAmendment() {
  clearTimeout(amendment);
  amendment = null;
}

/** Goes to a place on the page. The filters and the zoom stay, unless the place is a view of the timeline itself. */
function visit(place) {
  const implied = impliedBy(place);
  change({ ...(implied.finding && { ...NO_FILTERS, ...WHOLE }), ...implied, place });
  reveal(true);
}

function followAddress() {
  dropAmendment();
  lastGesture = null;
  update(stateAt(location.hash));
  reveal(history.state !== SEEN);
  history.replaceState(SEEN, "");
}

function reveal(scrolls) {
  const { attempt, finding } = impliedBy(state.place);
  const target = state.place && byId(attempt ? "attempt" : finding ? "timeline" : state.place);
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  if (!scrolls) return;
  // The keyboard goes on from here, as it does after a link that the browser follows itself.
  const focus = finding ? byId("lanes") : target;
  if (!focus.hasAttribute("tabindex")) focus.tabIndex = -1;
  focus.focus({ preventScroll: true });
  target.scrollIntoView();
}

function setUpAddress() {
  addEventListener("popstate", followAddress);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    visit(link.hash.slice(1));
  });
}
