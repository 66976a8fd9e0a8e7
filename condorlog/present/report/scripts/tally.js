// The words beside a lane: what is in view on it, and what the findings say of its machine.

const MOST_FINDINGS_NAMED = 2;

function tallyOf({ lane, byCause, openRuns, marks, ownCycles }) {
  const count = (test) => [...byCause].reduce((sum, [cause, alike]) => sum + (test(cause) ? alike.length : 0), 0);
  const failures = [...byCause.keys()].filter((cause) => cause.isFailure);
  const marked = (kind) => marks.filter((mark) => mark.kind === kind);
  const [crashes, restarts] = [marked("crash").length, marked("restart").length];
  const some = (n, words) => n > 0 && `${numberOf(n)} ${words}`;
  const bad = [
    ...new Set(marked("absent").map((mark) => mark.text)),
    some(crashes, crashes === 1 ? "crash" : "crashes"),
    some(count((cause) => cause.isFailure), failures.length === 1 ? failures[0].name : "failed"),
    lane?.ranNothing && "0 ok",
  ].filter(Boolean);
  const rest = [
    some(count((cause) => cause.name === "ok"), "ok"),
    some(openRuns.length, "with no end logged"),
    some(count((cause) => cause.tone === "rejected"), "rejected"),
    some(count((cause) => cause.name === "unknown"), "unknown"),
    ownCycles.length > 0 && counted(ownCycles.length, "cycle"),
    restarts > 0 && counted(restarts, "restart"),
    ...(lane?.findings ?? []).map(findingLink).filter(Boolean).slice(0, MOST_FINDINGS_NAMED),
    lane?.covered.length === 0 && `no ${lane.log}`,
  ];
  const parts = [bad.length > 0 && html("b", {}, bad.join(", ")), ...rest].filter(Boolean);
  return html("span", { class: "tally" }, parts.map((part, at) => (at ? [", ", part] : part)));
}
