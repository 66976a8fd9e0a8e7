// What the reader has chosen to see. Every view draws itself from this.

const NO_FILTERS = { job: "", schedd: "", user: "", machine: "", cause: "", finding: "" };
const WHOLE = { since: Math.floor(packed.span[0] / SECOND) * SECOND, until: Math.ceil(packed.span[1] / SECOND) * SECOND };
const AT_FIRST = { ...NO_FILTERS, ...WHOLE, attempt: byId("attempt")?.dataset.opening ?? "" };

/** `place` is the part of the page that the address points to. `update` works out the last three. */
const state = { ...AT_FIRST, place: "", chosen: null, fitting: [], visible: [] };
const views = [];

function update(changes = {}) {
  Object.assign(state, changes);
  state.chosen = state.attempt ? everyAttempt.find((attempt) => attempt.id === Number(state.attempt)) : null;
  state.fitting = attempts.filter(filterTest());
  state.visible = state.fitting.filter(overlapsView);
  for (const draw of views) draw();
}

/** The same test as that of `--since` and `--until`. */
const overlapsView = (attempt) => attempt.end >= state.since && attempt.start <= state.until;

function filterTest() {
  const { schedd, user, machine, cause, finding } = state;
  const isJob = jobTest(state.job);
  return (attempt) =>
    isJob(attempt) &&
    (!schedd || attempt.owner.schedd === schedd) &&
    (!user || attempt.owner.user === user) &&
    (!machine || (attempt.place.lane.name === machine && attempt.place.lane.daemon === "startd")) &&
    (!cause || attempt.outcome.cause.name === cause) &&
    (!finding || attempt.outcome.finding === Number(finding));
}

/** `12.0` is one job, and `12` its whole cluster. Null for any other text. */
function jobIn(text) {
  const found = /^(\d+)(?:\.(\d*))?$/.exec(text);
  return found && { cluster: Number(found[1]), proc: found[2] ? Number(found[2]) : null };
}

function jobTest(text) {
  const job = jobIn(text);
  if (!job) return () => !text;
  return (attempt) => attempt.cluster === job.cluster && (job.proc === null || attempt.proc === job.proc);
}

const isFiltered = () => Object.keys(NO_FILTERS).some((name) => state[name]);
