// Unpacks what timeline.py and columns.py wrote.

const packed = JSON.parse(byId("timeline-data").textContent);

const causes = new Map(
  packed.causes.map((cause) => [cause.name, { ...cause, isFailure: cause.tone.startsWith("failed") }]),
);
const cycles = packed.cycles.map(([start, length, matched, rejected]) => ({ start, length, matched, rejected }));
const lanes = packed.lanes.map((lane, number) => ({ ...lane, number, marks: [] }));
for (const [lane, kind, time, backAt, text] of packed.marks) lanes[lane].marks.push({ kind, time, backAt, text });

/** In order of their start. */
const attempts = unpackAttempts(packed.attempts);

function unpackAttempts(columns) {
  const places = columns.places.map(([lane, slot]) => ({ lane: lanes[lane], slot }));
  const owners = columns.owners.map(([schedd, user]) => ({ schedd, user }));
  const outcomes = columns.outcomes.map(([name, stage, confidence, finding]) => (
    { cause: causes.get(name), stage, confidence, finding }
  ));
  let [id, start, cluster] = [0, 0, 0];
  return columns.idSteps.map((idStep, at) => ({
    id: (id += idStep),
    start: (start += columns.startSteps[at]),
    end: start + columns.length[at],
    failedAt: start + columns.failedAfter[at],
    cluster: (cluster += columns.clusterSteps[at]),
    proc: columns.proc[at],
    place: places[columns.place[at]],
    owner: owners[columns.owner[at]],
    outcome: outcomes[columns.outcome[at]],
  }));
}

const jobOf = (attempt) => (attempt.cluster < 0 ? "" : `${attempt.cluster}.${attempt.proc}`);

function slotOf({ place }) {
  return place.lane.daemon === "startd" ? [place.slot, place.lane.name].filter(Boolean).join("@") : "";
}

function titleOf(attempt) {
  const whose = [attempt.owner.user, attempt.owner.schedd].filter(Boolean).join(", ");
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
