// The pool timeline: which lanes the filters leave. Their order comes with the data, and the zoom changes neither.

const MACHINES_AT_A_TIME = 200;
const LONG_NAME = 20; // characters
const openLanes = new Set();
let mostMachines = packed.machinesAtFirst;

// The lane of a daemon such as the master is there for its crashes. On a machine, it follows the machine's lane.
const machineNames = new Set(machines.map((lane) => lane.name));
const isOnMachine = (lane) => !["negotiator", "schedd"].includes(lane.daemon) && machineNames.has(lane.name);
const topLanes = lanes.filter((lane) => !isOnMachine(lane));
const besideMachine = groupedBy(lanes.filter((lane) => lane.daemon !== "startd" && isOnMachine(lane)), (lane) => lane.name);

function setUpLanes() {
  byId("lanes").classList.toggle("crowded", machines.length > packed.machinesAtFirst);
  document.body.classList.toggle("long-names", lanes.some((lane) => lane.label.length > LONG_NAME));
}

function drawLanes() {
  const byLane = groupedBy(state.fitting, (attempt) => attempt.place.lane);
  const triesOn = (lane) => byLane.get(lane) ?? [];
  // A schedd's restart bears on its jobs, though their attempts are in the machines' lanes.
  const owners = new Set(isFiltered() ? [state.schedd, ...state.fitting.map(({ owner }) => owner.schedd)] : []);
  const isWanted = (lane) => {
    if (!isFiltered() || byLane.has(lane)) return true;
    if (lane.daemon === "startd") return lane.name !== "" && lane.name === state.machine;
    return lane.daemon !== "schedd" || owners.has(lane.name);
  };
  const wanted = machines.filter(isWanted);
  const rest = wanted.slice(mostMachines);
  const hasFailures = (lane) => lane.isAtFault || triesOn(lane).some((attempt) => attempt.outcome.cause.isFailure);

  refill(byId("axis"), axisLabels());
  refill(
    byId("lane-rows"),
    topLanes.filter(isWanted).map((lane) => daemonRow(lane, triesOn(lane))),
    wanted.slice(0, mostMachines).map((lane) => machineRows(lane, triesOn(lane))),
    restRow("failing", rest.filter(hasFailures)),
    restRow("other", rest.filter((lane) => !hasFailures(lane))),
    machines.length > packed.machinesAtFirst && remark("The machines that fared worst in the whole of the logs come first."),
  );
}

function daemonRow(lane, tries = []) {
  const label = html("span", { class: "name", title: lane.name }, wrappable(`${lane.daemon} ${lane.label}`.trim()));
  return laneRow(label, lane, tries);
}

function machineRows(lane, tries) {
  const isOpen = openLanes.has(lane);
  const toggle = () => {
    if (!openLanes.delete(lane)) openLanes.add(lane);
    drawLanes();
  };
  const attributes = { id: `lane-${lane.number}`, class: "name", title: lane.name, "aria-expanded": isOpen, onclick: toggle };
  const row = laneRow(html("button", attributes, wrappable(lane.label || "unnamed machine")), lane, tries);
  const slots = isOpen ? [...groupedBy(tries, (attempt) => attempt.place.slot)].sort(([a], [b]) => naturally(a, b)) : [];
  const coverage = { log: lane.log, covered: lane.covered };
  const slotRow = ([slot, onSlot]) => laneRow(html("span", { class: "name" }, slot || "unnamed slot"), coverage, onSlot, "slot");
  return [row, slots.map(slotRow), (besideMachine.get(lane.name) ?? []).map((other) => daemonRow(other))];
}

/** One lane for machines that have none of their own. */
function restRow(kind, some) {
  if (!some.length) return null;
  const rest = new Set(some);
  const showMore = () => {
    mostMachines += MACHINES_AT_A_TIME;
    drawLanes();
  };
  const text = kind === "failing" ? `${numberOf(rest.size)} more failing` : counted(rest.size, "other machine");
  const label = html("button", { id: `${kind}-machines`, class: "name", onclick: showMore }, text);
  return laneRow(label, null, state.fitting.filter((attempt) => rest.has(attempt.place.lane)), "merged");
}
