// The pool timeline: which lanes are shown, and in what order.

const MACHINES_AT_FIRST = 30;
const MACHINES_AT_A_TIME = 200;
const openLanes = new Set();
let mostMachines = MACHINES_AT_FIRST;

function drawLanes() {
  const byLane = groupedBy(state.visible, (attempt) => attempt.place.lane);
  const triesOn = (lane) => byLane.get(lane) ?? [];
  const laneOf = (daemon) => lanes.filter((lane) => lane.daemon === daemon).sort((a, b) => naturally(a.name, b.name));
  const isWanted = (lane) => !isFiltered() || byLane.has(lane) || (lane.name !== "" && lane.name === state.machine);
  const machines = laneOf("startd").filter(isWanted);
  const crowded = machines.length > MACHINES_AT_FIRST;
  if (crowded) sortWorstFirst(machines, triesOn);
  const rest = machines.slice(mostMachines);
  const hasFailures = (lane) => triesOn(lane).some((attempt) => attempt.outcome.cause.isFailure);

  byId("lanes").classList.toggle("crowded", crowded);
  refill(
    byId("lanes"),
    axisRow(),
    [...laneOf("negotiator"), ...laneOf("schedd").filter(isWanted)].map((lane) =>
      laneRow(html("span", { title: lane.name }, `${lane.daemon} ${lane.label}`), lane, triesOn(lane)),
    ),
    machines.slice(0, mostMachines).flatMap((lane) => machineRows(lane, triesOn(lane))),
    restRow("failing", rest.filter(hasFailures)),
    restRow("other", rest.filter((lane) => !hasFailures(lane))),
    crowded && remark("The machines with crashes or the largest share of failures come first."),
  );
}

function sortWorstFirst(machines, triesOn) {
  const badness = new Map(
    machines.map((lane) => {
      const failed = triesOn(lane).filter((attempt) => attempt.outcome.cause.isFailure).length;
      return [lane, failed / (triesOn(lane).length + 1) + lane.marks.some((mark) => mark.kind === "crash")];
    }),
  );
  machines.sort((a, b) => badness.get(b) - badness.get(a));
}

function machineRows(lane, tries) {
  const isOpen = openLanes.has(lane);
  const toggle = () => {
    if (!openLanes.delete(lane)) openLanes.add(lane);
    drawLanes();
  };
  const attributes = { id: `lane-${lane.number}`, title: lane.name, "aria-expanded": isOpen, onclick: toggle };
  const row = laneRow(html("button", attributes, lane.label || "unnamed machine"), lane, tries);
  if (!isOpen) return [row];
  const slots = [...groupedBy(tries, (attempt) => attempt.place.slot)].sort(([a], [b]) => naturally(a, b));
  const unmarked = { ...lane, marks: [] };
  const slotRow = ([slot, onSlot]) => laneRow(html("span", {}, slot || "unnamed slot"), unmarked, onSlot, "slot");
  return [row, ...slots.map(slotRow)];
}

/** One lane for machines that have none of their own. */
function restRow(kind, machines) {
  if (!machines.length) return null;
  const rest = new Set(machines);
  const showMore = () => {
    mostMachines += MACHINES_AT_A_TIME;
    drawLanes();
  };
  const text = kind === "failing" ? `${numberOf(rest.size)} more failing` : counted(rest.size, "other machine");
  const label = html("button", { id: `${kind}-machines`, onclick: showMore }, text);
  return laneRow(label, null, state.visible.filter((attempt) => rest.has(attempt.place.lane)), "merged");
}
