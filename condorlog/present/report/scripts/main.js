// Starts the page, and follows links to an attempt, a finding or a finding's attempts.

function choose(id) {
  update({ chosen: attempts.find((attempt) => String(attempt.id) === id) ?? null });
  drawAttempt();
}

function followLink() {
  const [, kind, number] = /^#(attempt|finding|timeline-of)-(\d+)$/.exec(location.hash) ?? [];
  if (kind === "attempt") {
    choose(number);
    if (!state.chosen) refill(byId("attempt"), remark(`Attempt ${number} is not in this report.`));
    goTo(byId("attempt"), byId("attempt"));
  } else if (kind === "timeline-of") {
    update({ ...NO_FILTERS, ...WHOLE, finding: Number(number) });
    goTo(byId("timeline"), byId("lanes"));
  } else if (kind === "finding") {
    const finding = byId(`finding-${number}`);
    for (const fold of [finding, finding?.closest(".alike")]) fold?.setAttribute("open", "");
    finding?.scrollIntoView();
  }
}

function goTo(place, focus) {
  focus.focus({ preventScroll: true });
  place.scrollIntoView();
}

views.push(hideTooltip, drawFilters, drawLanes, drawFailures, drawCycles, drawList);
setUpFilters();
setUpZoom();
choose(byId("attempt").dataset.opening);
followLink();
addEventListener("hashchange", followLink);
// A link to where the page already is changes no hash, and must work all the same.
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && followLink());
