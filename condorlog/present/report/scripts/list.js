// The attempts in view as a table, so that each can be reached without a pointer.

const ROWS_AT_FIRST = 6;
const ROWS_AT_A_TIME = 50;
let mostRows = ROWS_AT_FIRST;

function drawList() {
  const failed = state.visible.filter((attempt) => attempt.outcome.cause.isFailure);
  const ordered = failed.concat(state.visible.filter((attempt) => !attempt.outcome.cause.isFailure));
  if (!ordered.length) {
    refill(byId("attempt-list"), remark("No attempt is in view."));
    return;
  }
  const showMore = () => {
    mostRows += ROWS_AT_A_TIME;
    drawList();
  };
  const headings = ["Began", "Job", "Cause", "Slot", "Schedd", "User", "Reason"].map((name) => html("th", {}, name));
  const rows = ordered.slice(0, mostRows).map(listRow);
  refill(
    byId("attempt-list"),
    html("div", { class: "scrolls" }, html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows))),
    ordered.length > mostRows &&
      html(
        "p",
        { class: "quiet" },
        `${numberOf(mostRows)} of the ${numberOf(ordered.length)} in the timeline's view, failures first. `,
        html("button", { id: "more-attempts", onclick: showMore }, "Show more"),
      ),
  );
}

function listRow(attempt) {
  const { owner, outcome } = attempt;
  const cells = [
    html("a", { id: `row-${attempt.id}`, href: linkTo(attempt) }, momentOf(attempt.start)),
    [jobOf(attempt), owner.role && ` (${owner.role})`],
    [swatch(outcome.cause.tone), outcome.cause.name],
    slotOf(attempt, "label"),
    schedds.get(owner.schedd),
    owner.user,
    reasonOf(attempt) || findingLink(outcome.finding),
  ];
  return html("tr", { "aria-current": attempt === state.chosen || null }, cells.map((cell) => html("td", {}, cell)));
}
