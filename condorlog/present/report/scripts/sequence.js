// One attempt as a sequence diagram, from what sequences.py wrote.

const DAEMONS = ["negotiator", "schedd", "startd", "shadow", "starter"];
const ADDRESS_PARAMETERS = /((?<=<[^<>?\s]{1,60})\?[^<>\s]*(?=>))/;
const DECIDING_LINES = 8;
const sequences = JSON.parse(byId("sequence-data").textContent);

const centreOf = (daemon) => (100 * (DAEMONS.indexOf(daemon) + 0.5)) / DAEMONS.length;

function sequenceDiagram(attempt, sequence) {
  const steps = sequence.steps.map(([delay, log, line, handoff, text]) => {
    const [daemon, source, ahead] = sequences.logs[log];
    return { time: attempt.start + delay, daemon, source, ahead, line, handoff: sequences.handoffs[handoff], text };
  });
  const speakers = new Set(steps.map((step) => step.daemon));
  const rows = steps.map((step, at) => stepRow(step, steps[at - 1], speakers, at === sequence.deciding && attempt.outcome));
  return html("div", { class: "sequence" }, headRow(steps), rows);
}

function headRow(steps) {
  const heads = DAEMONS.map((daemon) => {
    const count = steps.filter((step) => step.daemon === daemon).length;
    const note = html("small", { class: "quiet" }, count ? counted(count, "line") : "no lines");
    return html("div", {}, html("b", { class: count ? null : "quiet" }, daemon), note);
  });
  return html("div", { class: "step heads" }, html("div", { class: "lifelines" }, heads));
}

/** `outcome` is given for the step that decides the verdict. */
function stepRow(step, previous, speakers, outcome) {
  const lifelines = html(
    "div",
    { class: "lifelines" },
    DAEMONS.map((daemon) => html("span", { class: speakers.has(daemon) ? null : "silent" })),
    step.handoff && arrow(...step.handoff),
    DAEMONS.includes(step.daemon) && html("i", { class: "dot", style: { left: `${centreOf(step.daemon)}%` } }),
  );
  const logged = step.ahead ? ` (logged ${clockOf(step.time + step.ahead)})` : "";
  const line = html(
    "div",
    { class: "line" },
    outcome && html("b", {}, `${outcome.cause.isFailure ? "Failed" : "Decided"} here: ${outcome.cause.name}`),
    html("cite", {}, `${step.source}:${step.line}${logged} `),
    messageOf(step.text, outcome ? DECIDING_LINES : 1),
  );
  const sameSecond = previous && momentOf(previous.time) === momentOf(step.time);
  const style = outcome ? `deciding ${outcome.cause.isFailure ? "failing" : ""}` : "";
  return html("div", { class: `step ${style}` }, html("time", {}, !sameSecond && clockOf(step.time)), lifelines, line);
}

/** An address's parameters and a message's further lines are shown only on request. A mark stands in their place. */
function messageOf(text, linesShown) {
  const rest = (piece) => [
    html("span", { class: "cut", title: "Whole messages shows the rest" }, piece.startsWith("\n") ? " \u2026" : "\u2026"),
    html("span", { class: "rest" }, piece),
  ];
  const lines = text.split("\n");
  const pieces = lines.slice(0, linesShown).join("\n").split(ADDRESS_PARAMETERS);
  const further = lines.length > linesShown && rest(["", ...lines.slice(linesShown)].join("\n"));
  return [...pieces.map((piece, at) => (at % 2 ? rest(piece) : piece)), further];
}

function arrow(sender, receiver, label) {
  const [from, to] = [centreOf(sender), centreOf(receiver)];
  const style = { left: `${Math.min(from, to)}%`, width: `${Math.abs(to - from)}%` };
  const attributes = { class: `arrow ${to > from ? "right" : "left"}`, style, title: `${sender} to ${receiver}` };
  return html("i", attributes, html("small", {}, label));
}
