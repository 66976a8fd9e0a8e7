// The timeline's legend. It has only the marks that this report can draw.

const glyph = (kind) => html("i", { class: `glyph ${kind}` });
const hasMark = (...kinds) => packed.marks.some(([, kind]) => kinds.includes(kind));

const MARK_KEYS = [
  [swatch("no-end"), "no end logged", Object.keys(packed.latestEnds).length > 0],
  [glyph("cycle"), "cycle", cycles.length > 0],
  [glyph("restart"), "restart", hasMark("restart")],
  [glyph("crash"), "crash", hasMark("crash")],
  [swatch("down"), "daemon down", hasMark("crash", "stop")],
  [swatch("absent"), "absent from the pool", hasMark("absent")],
  [swatch("tint"), "machine at fault", machines.some((lane) => lane.isAtFault)],
  [swatch("chosen"), "opened below", attempts.length > 0],
  [swatch("uncovered"), "not covered by its log", true],
].filter(([, , isUsed]) => isUsed);

function drawLegend() {
  const key = (mark, label, title = null) => html("span", { class: "key", title }, mark, label);
  const causeKeys = [...groupedBy(causes.values(), (cause) => cause.tone)].map(([tone, alike]) => {
    const names = alike.map((cause) => cause.name).join(", ");
    return key(swatch(tone), tone === "rejected" ? "rejected" : alike.length > 1 ? "other failures" : names, names);
  });
  const blank = isFiltered() || packed.isNarrowed ? "nothing that fits the filters" : packed.isThinned ? "nothing drawn" : "no attempt";
  refill(byId("legend"), causeKeys, MARK_KEYS.map(([mark, label]) => key(mark, label)), key(swatch("idle"), blank));
}
