// The chosen attempt: its verdict, its diagram, and the way to the same job's other attempts.

const linkTo = (attempt) => `#attempt-${attempt.id}`;

function drawAttempt() {
  const attempt = state.chosen;
  if (!attempt) return;
  const { cause, stage, confidence, finding } = attempt.outcome;
  const sequence = sequences.byAttempt[attempt.id];
  const verdict = `${cause.name}${stage ? ` at the ${stage} step` : ""}, ${confidence}. `;
  refill(
    byId("attempt"),
    html("h3", {}, titleOf(attempt)),
    html("p", {}, swatch(cause.tone), html("b", {}, verdict), `${spanOf(attempt.start, attempt.end)}. ${cause.meaning}`),
    sequence?.detail && html("p", {}, `Detail: ${sequence.detail}`),
    html(
      "p",
      { class: "links" },
      html("a", { href: linkTo(attempt) }, `Link to attempt ${attempt.id}`),
      byId(`finding-${finding}`) && html("a", { href: `#finding-${finding}` }, `Finding ${finding}`),
      siblingLinks(attempt),
    ),
    sequence ? sequenceDiagram(attempt, sequence) : withoutLines(attempt),
    sequence?.omitted > 0 && remark(`${counted(sequence.omitted, "line")} in the middle are left out.`),
  );
}

function siblingLinks(attempt) {
  if (!jobOf(attempt)) return [];
  const siblings = attempts.filter(jobTest(jobOf(attempt))).filter((other) => other.owner.schedd === attempt.owner.schedd);
  siblings.sort((a, b) => a.id - b.id);
  if (siblings.length === 1) return [];
  const at = siblings.indexOf(attempt);
  const link = (other, text) => other && html("a", { href: linkTo(other) }, text);
  return [
    link(siblings[at - 1], "Previous try"),
    link(siblings[at + 1], "Next try"),
    html("span", { class: "quiet" }, `This is try ${numberOf(at + 1)} of the job's ${numberOf(siblings.length)}.`),
  ];
}

function withoutLines(attempt) {
  const option = jobOf(attempt) ? `--job ${jobOf(attempt)}` : `--cause ${attempt.outcome.cause.name}`;
  const alike = attempts.find((other) => other.outcome === attempt.outcome && other.id in sequences.byAttempt);
  return html(
    "p",
    {},
    "Its log lines were left out to keep this file small. Make a report with ",
    html("code", {}, option),
    " to get them. ",
    alike && html("a", { href: linkTo(alike) }, "See a like attempt"),
  );
}

function openAttempt(attempt) {
  if (location.hash === linkTo(attempt)) followLink();
  else location.hash = linkTo(attempt);
}
