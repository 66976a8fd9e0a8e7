// Says what is under the pointer.

function showTooltip(event, text) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  const below = event.clientY + 16;
  const fitsBelow = below + tooltip.offsetHeight <= innerHeight;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 24))}px`;
  tooltip.style.top = `${fitsBelow ? below : event.clientY - tooltip.offsetHeight - 8}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
