// The chosen attempt: its verdict, its diagram, and the way to the same job's other attempts.

const placeOf = (attempt) => `attempt-${attempt.id}`;
const linkTo = (attempt) => `#${placeOf(attempt)}`;

function findingLink(number) {
  return number in packed.findings ? html("a", { href: `#finding-${number}` }, `finding ${number}`) : "";
}

let attemptDrawn;

function drawAttempt() {
  if (attemptDrawn === state.attempt) return;
  attemptDrawn = state.attempt;
  const attempt = state.chosen;
  byId("attempt").hidden = state.attempt === "";
  drawTurns(attempt);
  refill(byId("attempt-story"), attempt ? storyOf(attempt) : remark(`Attempt ${state.attempt} is not in this report.`));
}

function storyOf(attempt) {
  const { cause, stage, confidence, finding, reason } = attempt.outcome;
  const sequence = sequences.byAttempt[attempt.id];
  const verdict = `${cause.name}${stage ? ` at the ${stage} step` : ""}, ${confidence}. `;
  const why = sequence?.detail || reasonOf(attempt);
  // A cause's meaning lists what may have happened. A reason or a finding says what did.
  const meaning = reason || finding || attempt.latestEnd !== null ? "" : ` ${cause.meaning}`;
  return [
    html("h3", {}, titleOf(attempt)),
    html("p", {}, swatch(cause.tone), html("b", {}, verdict), `${capitalised(timesOf(attempt))}.${meaning}`),
    why && html("p", {}, `Reason: ${why}`),
    findingLink(finding) && html("p", {}, "Part of ", findingLink(finding), `: ${packed.findings[finding]}`),
    html("p", { class: "links" }, html("a", { href: linkTo(attempt) }, `Link to attempt ${attempt.id}`)),
    sequence ? sequenceDiagram(attempt, sequence) : withoutLines(attempt),
    sequence?.omitted > 0 && remark(`${counted(sequence.omitted, "line")} in the middle are left out.`),
  ];
}

/** The job's attempts that this report holds, in the order of their turns. */
function siblingsOf(attempt) {
  if (!attempt || !jobOf(attempt)) return [];
  const ofJob = everyAttempt.filter(jobTest(jobOf(attempt))).filter(({ owner }) => owner.schedd === attempt.owner.schedd);
  return ofJob.sort((a, b) => a.turn.number - b.turn.number);
}

function drawTurns(attempt) {
  const siblings = siblingsOf(attempt);
  byId("turns").hidden = !attempt || attempt.turn.of === 1;
  byId("turn").hidden = byId("turns").hidden;
  if (byId("turns").hidden) return;
  const { number, of } = attempt.turn;
  for (const [id, step] of [["previous-try", -1], ["next-try", 1]]) {
    const other = siblings[siblings.indexOf(attempt) + step];
    setUsable(byId(id), other);
    byId(id).onclick = () => other && turnTo(other);
  }
  const held = siblings.length < of ? ` This report has ${numberOf(siblings.length)} of them.` : "";
  refill(byId("turn"), `This is try ${numberOf(number)} of the job's ${numberOf(of)}.${held}`);
}

function turnTo(attempt) {
  // If a shorter story shortened the page, the page would scroll and the buttons would move.
  const frame = byId("attempt");
  frame.style.minHeight = `${Math.min(frame.offsetHeight, innerHeight)}px`;
  change({ place: placeOf(attempt), attempt: String(attempt.id) });
}

function withoutLines(attempt) {
  const option = jobOf(attempt) ? `--job ${jobOf(attempt)}` : `--cause ${attempt.outcome.cause.name}`;
  const isAlike = (outcome) => ["cause", "reason", "finding"].every((name) => outcome[name] === attempt.outcome[name]);
  const alike = attempts.find((other) => isAlike(other.outcome) && other.id in sequences.byAttempt);
  return html(
    "p",
    {},
    "Its log lines were left out to keep this file small. Make a report with ",
    html("code", {}, option),
    " to get them. ",
    alike && html("a", { href: linkTo(alike) }, "See a like attempt"),
  );
}
