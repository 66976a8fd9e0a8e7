// Builds elements. Text only ever becomes a text node, so nothing from a log can become markup.

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value); // the page's policy forbids style attributes
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces what a container holds. A button that had the keyboard's focus keeps it, by its ID. */
function refill(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement.id;
  container.replaceChildren();
  filled(container, {}, children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

const swatch = (tone) => html("i", { class: `swatch ${tone}` });
const remark = (text) => html("p", { class: "quiet" }, text);
