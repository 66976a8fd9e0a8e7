// What the reader has chosen to see. Every view draws itself from this.

const NO_FILTERS = { job: "", user: "", machine: "", cause: "", finding: null };

// The margin keeps the first and last attempts off the edges, and gives a single moment some width.
const margin = Math.max((packed.span[1] - packed.span[0]) / 100, packed.span[1] > packed.span[0] ? SECOND : 5 * SECOND);
const WHOLE = { from: packed.span[0] - margin, to: packed.span[1] + margin };

const state = { ...NO_FILTERS, ...WHOLE, chosen: null, visible: [] };
const views = [];

function update(changes = {}) {
  Object.assign(state, changes);
  const fits = filterTest();
  state.visible = attempts.filter((attempt) => attempt.end >= state.from && attempt.start <= state.to && fits(attempt));
  for (const draw of views) draw();
}

function filterTest() {
  const { user, machine, cause, finding } = state;
  const isJob = jobTest(state.job);
  return (attempt) =>
    isJob(attempt) &&
    (!user || attempt.owner.user === user) &&
    (!machine || attempt.place.lane.name === machine) &&
    (!cause || attempt.outcome.cause.name === cause) &&
    (!finding || attempt.outcome.finding === finding);
}

/** `12.0` is one job, and `12` its whole cluster. */
function jobTest(text) {
  if (!text) return () => true;
  const found = /^(\d+)(?:\.(\d*))?$/.exec(text);
  if (!found) return () => false;
  const [cluster, proc] = [Number(found[1]), found[2] ? Number(found[2]) : null];
  return (attempt) => attempt.cluster === cluster && (proc === null || attempt.proc === proc);
}

const isFiltered = () => Object.keys(NO_FILTERS).some((name) => state[name]);
