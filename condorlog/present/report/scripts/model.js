// Unpacks what timeline.py and columns.py wrote.

const packed = JSON.parse(byId("timeline-data").textContent);

const causes = new Map(
  packed.causes.map((cause) => [cause.name, { ...cause, isFailure: cause.tone.startsWith("failed") }]),
);
const cycles = packed.cycles.map(([start, length, matched, rejected]) => ({ start, length, matched, rejected }));
const everyLane = packed.lanes.map((lane, number) => ({ ...lane, number, marks: [] }));
for (const [lane, kind, time, until, text] of packed.marks) everyLane[lane].marks.push({ kind, time, until, text });

/** In the order in which they are drawn. */
const lanes = everyLane.filter((lane) => !lane.isHidden);
const machines = lanes.filter((lane) => lane.daemon === "startd");
const schedds = new Map(Object.entries(packed.schedds));

/** In order of their start. Some are here only for a link to open, and are neither drawn nor counted. */
const everyAttempt = unpackAttempts(packed.attempts);
const onlyLinked = new Set(packed.onlyLinked);
const attempts = everyAttempt.filter((attempt) => !onlyLinked.has(attempt.id));

function unpackAttempts(columns) {
  const places = columns.places.map(([lane, slot]) => ({ lane: everyLane[lane], slot }));
  const owners = columns.owners.map(([schedd, user, role]) => ({ schedd, user, role }));
  const outcomes = columns.outcomes.map(([name, stage, confidence, finding, reason, why]) => (
    { cause: causes.get(name), stage, confidence, finding, reason, why }
  ));
  const turns = columns.turns.map(([number, of]) => ({ number, of }));
  let [id, start, cluster] = [0, 0, 0];
  return columns.idSteps.map((idStep, at) => ({
    id: (id += idStep),
    start: (start += columns.startSteps[at]),
    end: start + columns.length[at],
    latestEnd: packed.latestEnds[id] ?? null, // only for a run with no logged end
    failedAt: start + columns.failedAfter[at],
    cluster: (cluster += columns.clusterSteps[at]),
    proc: columns.proc[at],
    place: places[columns.place[at]],
    owner: owners[columns.owner[at]],
    outcome: outcomes[columns.outcome[at]],
    turn: turns[columns.turn[at]],
  }));
}

const jobOf = (attempt) => (attempt.cluster < 0 ? "" : `${attempt.cluster}.${attempt.proc}`);
const reasonOf = ({ outcome }) => outcome.why ?? outcome.reason ?? "";

function timesOf({ start, end, latestEnd }) {
  return latestEnd === null ? spanOf(start, Math.max(start, end)) : `from ${momentOf(start)}, with no end logged`;
}

/** `naming` is the lane's full `name` or its short `label`. */
function slotOf({ place }, naming = "name") {
  return place.lane.daemon === "startd" ? [place.slot, place.lane[naming]].filter(Boolean).join("@") : "";
}

function titleOf(attempt) {
  const whose = [attempt.owner.role, attempt.owner.user, attempt.owner.schedd].filter(Boolean).join(", ");
  const job = jobOf(attempt) ? `Job ${jobOf(attempt)}` : "No job named";
  return job + (whose ? ` (${whose})` : "") + (slotOf(attempt) ? ` on ${slotOf(attempt)}` : "");
}

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
