// The filter controls, and the lines that say what is shown.

const CHOICES = {
  schedd: [...schedds.keys()],
  user: packed.attempts.owners.map(([, user]) => user),
  machine: machines.map((lane) => lane.name),
  cause: [...causes.keys()],
};

function setUpFilters() {
  for (const [name, values] of Object.entries(CHOICES)) {
    const sorted = [...new Set(values)].filter(Boolean).sort(naturally);
    filled(byId(name), {}, sorted.map((value) => html("option", { value }, value)));
    byId(name).addEventListener("change", () => change({ [name]: byId(name).value }));
  }
  byId("job").addEventListener("input", () => change({ job: byId("job").value.trim() }, "job"));
  byId("job").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the same key would press the button that gets the focus
    openJob();
  });
  byId("clear").addEventListener("click", () => isFiltered() && change(NO_FILTERS));
}

/** Job IDs repeat between schedds. Gives the attempts that fit, by their schedd. */
const namesakes = () => groupedBy(state.fitting.filter(({ owner }) => owner.schedd), ({ owner }) => owner.schedd);

/** Opens the job's last attempt that got further than a rejection, or else its last. */
function openJob() {
  if (!state.job || !state.fitting.length) return;
  if (namesakes().size > 1) byId("advice").querySelector("button").focus();
  else visit(placeOf(state.fitting.findLast(({ outcome }) => outcome.cause.tone !== "rejected") ?? state.fitting.at(-1)));
}

function drawFilters() {
  for (const name of ["job", ...Object.keys(CHOICES)]) {
    if (byId(name).value.trim() !== state[name]) byId(name).value = state[name];
  }
  setUsable(byId("clear"), isFiltered());
  const filters = Object.keys(NO_FILTERS).filter((name) => state[name]).map((name) => `${name} ${state[name]}`);
  const all = counted(attempts.length, "attempt");
  const count = state.visible.length === attempts.length ? all : `${numberOf(state.visible.length)} of ${all}`;
  refill(
    byId("showing"),
    `${count}, ${spanOf(state.since, state.until)}${filters.length ? `, for ${filters.join(", ")}` : ""}.`,
    packed.isNarrowed && " Only the attempts that fit the report's own filters are drawn and counted.",
    packed.isThinned && [" The commonest causes are ", html("a", { href: "#left-out" }, "thinned"), "."],
  );
  const advice = state.job && adviceOnJob();
  byId("advice").hidden = !advice;
  refill(byId("advice"), advice);
}

function adviceOnJob() {
  const job = jobIn(state.job);
  if (!job) return `"${state.job}" is not a job ID such as 12.0, nor a cluster such as 12.`;
  const noun = job.proc === null ? "cluster" : "job";
  if (!attempts.some(jobTest(state.job))) {
    const none = `No attempt here names that ${noun}.`;
    if (packed.isNarrowed || packed.isThinned) return `${none} A report made with --job ${state.job} has all that there are.`;
    const hasSiblings = attempts.some((attempt) => attempt.cluster === job.cluster);
    return hasSiblings ? `${none} That is usual for an idle job: try its cluster, ${job.cluster}.` : none;
  }
  const found = [...namesakes()].sort(([a], [b]) => naturally(a, b));
  return found.length > 1 && [`${found.length} schedds each have a ${noun} ${state.job}. Choose one:`, found.map(scheddButton)];
}

function scheddButton([schedd, [{ owner }]]) {
  const choose = () => {
    change({ schedd });
    byId("job").focus();
  };
  return html("button", { onclick: choose }, schedds.get(schedd), owner.user && ` (${owner.user})`);
}
