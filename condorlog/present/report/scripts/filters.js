// The filter controls, the legend, and the line that says what is shown.

const FILTER_FIELDS = ["job", "user", "machine", "cause"];

function setUpFilters() {
  const choices = {
    user: packed.attempts.owners.map(([, user]) => user),
    machine: lanes.filter((lane) => lane.daemon === "startd").map((lane) => lane.name),
    cause: [...causes.keys()],
  };
  for (const [name, values] of Object.entries(choices)) {
    const sorted = [...new Set(values)].filter(Boolean).sort(naturally);
    filled(byId(name), {}, sorted.map((value) => html("option", { value }, value)));
  }
  for (const name of FILTER_FIELDS) {
    const field = byId(name);
    field.addEventListener("input", () => update({ [name]: name === "job" ? field.value.trim() : field.value }));
  }
  byId("job").addEventListener("keydown", (event) => event.key === "Enter" && openJob());
  byId("clear").addEventListener("click", () => update(NO_FILTERS));
  refill(byId("cause-keys"), legendKeys());
}

/** Opens the job's last attempt that got further than a rejection, or else its last. */
function openJob() {
  if (!state.job) return;
  update(WHOLE);
  const last = state.visible.findLast((attempt) => attempt.outcome.cause.tone !== "rejected") ?? state.visible.at(-1);
  if (last) openAttempt(last);
}

function legendKeys() {
  return [...groupedBy(causes.values(), (cause) => cause.tone)].map(([tone, alike]) => {
    const names = alike.map((cause) => cause.name).join(", ");
    const label = tone === "rejected" ? "rejected" : alike.length > 1 ? "other failures" : names;
    return html("span", { class: "key", title: names }, swatch(tone), label);
  });
}

function drawFilters() {
  for (const name of FILTER_FIELDS) if (byId(name) !== document.activeElement) byId(name).value = state[name];
  byId("clear").disabled = !isFiltered();
  const filters = Object.keys(NO_FILTERS).filter((name) => state[name]).map((name) => `${name} ${state[name]}`);
  const all = counted(attempts.length, "attempt");
  const count = state.visible.length === attempts.length ? all : `${numberOf(state.visible.length)} of ${all}`;
  const span = spanOf(...[state.from, state.to].map((time) => Math.min(Math.max(time, packed.span[0]), packed.span[1])));
  const unnamed = state.job && !attempts.some(jobTest(state.job));
  refill(
    byId("showing"),
    `${count}, ${span}${filters.length ? `, for ${filters.join(", ")}` : ""}.`,
    unnamed && " No attempt here names that job. That is usual for an idle job: try its cluster's number alone.",
  );
}
