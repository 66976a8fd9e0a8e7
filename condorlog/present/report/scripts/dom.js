// Builds elements. Text only ever becomes a text node, so nothing from a log can become markup.

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value); // the page's policy forbids style attributes
    else if (value !== null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces what a container holds. What had the keyboard's focus keeps it, by its ID, or else hands it to the container. */
function refill(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren();
  filled(container, {}, children);
  if (focused) (byId(focused.id || container.id) ?? container).focus({ preventScroll: true });
}

/** A button that is really disabled would lose the keyboard's focus. */
const setUsable = (button, isUsable) => button.setAttribute("aria-disabled", !isUsable);

/** Lets a long name wrap at its dots. */
const wrappable = (name) => name.split(/(?<=[.@])/).flatMap((part, at) => (at ? [html("wbr"), part] : [part]));

const swatch = (tone) => html("i", { class: `swatch ${tone}` });
const remark = (text) => html("p", { class: "quiet" }, text);
