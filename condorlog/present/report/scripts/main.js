// Starts the page.

const SECTIONS = { failures: [drawFailures], cycles: [drawCycles], attempts: [drawList, drawAttempt] };
views.push(hideTooltip, drawFilters, drawTimes, drawLanes, drawLegend);
for (const [id, own] of Object.entries(SECTIONS)) if (byId(id)) views.push(...own);

setUpFilters();
setUpTimes();
setUpLanes();
setUpZoom();
setUpAddress();
measureAxis();
followAddress();
addEventListener("resize", () => measureAxis() && update());
