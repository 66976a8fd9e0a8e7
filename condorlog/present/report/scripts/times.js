// The fields in which the view's first and last moment can be typed.

const timeFor = (name, text, day) => timeIn(text, day, name === "since" ? "00:00:00" : "23:59:59");

/** The part of a span that the logs cover, or null if there is none. */
function spanWithin(since, until) {
  const span = { since: Math.max(since, WHOLE.since), until: Math.min(until, WHOLE.until) };
  return span.since <= span.until ? span : null;
}

function setUpTimes() {
  for (const name of Object.keys(WHOLE)) byId(name).addEventListener("change", () => takeTime(name));
}

function takeTime(name) {
  const text = byId(name).value.trim();
  const time = text ? timeFor(name, text, state[name]) : WHOLE[name];
  // A time beyond the view's other end takes that end to the edge of the logs.
  const [span] = [state, WHOLE]
    .map(({ since, until }) => (name === "since" ? spanWithin(time, until) : spanWithin(since, time)))
    .filter(Boolean);
  if (span) change(span);
  else if (Number.isNaN(time)) complain(name, `"${text}" is not a time such as ${momentOf(state[name])} or ${clockOf(state[name])}.`);
  else complain(name, `${momentOf(time)} is outside this report, which covers ${spanOf(WHOLE.since, WHOLE.until)}.`);
}

function complain(field, text) {
  for (const name of Object.keys(WHOLE)) byId(name).setAttribute("aria-invalid", name === field);
  byId("time-error").hidden = !text;
  byId("time-error").textContent = text;
}

function drawTimes() {
  for (const name of Object.keys(WHOLE)) {
    if (byId(name).value !== momentOf(state[name])) byId(name).value = momentOf(state[name]);
  }
  complain(null, "");
}
