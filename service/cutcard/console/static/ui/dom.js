// Draws a description of the page by patching what is there, so that focus and a tap in progress survive.
// Text only ever becomes a text node: nothing here parses HTML.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

// h("button.large", { onclick }, "Peek"). An element whose `key` changes is replaced, never reused.
export function h(selector, ...rest) {
  const first = rest[0];
  const hasProps = first?.constructor === Object && !first.selector;
  return { selector, props: hasProps ? first : {}, children: rest.slice(hasProps ? 1 : 0) };
}

const identity = (item) => (item.selector ? `${item.selector}#${item.props.key ?? ""}` : "text");

function create(parent, item) {
  if (!item.selector) return document.createTextNode("");
  const [tag] = item.selector.split(".");
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function setProp(node, name, value) {
  if (name.startsWith("on")) node[name] = value || null;
  // The content security policy forbids the style attribute, but not this.
  else if (name === "style") node.style.cssText = value ?? "";
  else if (value === undefined || value === null || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value === true ? "" : value);
}

function update(node, item) {
  const before = drawn.get(node);
  if (before === item) return;
  drawn.set(node, item);
  if (!item.selector) {
    node.data = item;
    return;
  }
  for (const name of Object.keys({ ...before?.props, ...item.props })) {
    if (name !== "key" && name !== "class" && before?.props[name] !== item.props[name]) {
      setProp(node, name, item.props[name]);
    }
  }
  if (!before || before.props.class !== item.props.class) {
    const classes = [...item.selector.split(".").slice(1), item.props.class].filter(Boolean);
    setProp(node, "class", classes.join(" ") || null);
  }
  render(node, item.children);
}

export function render(parent, children) {
  const items = [children].flat(Infinity).filter((item) => item || item === 0);
  const spare = new Map();
  for (const node of parent.childNodes) {
    const name = drawn.has(node) ? identity(drawn.get(node)) : "";
    spare.set(name, [...(spare.get(name) ?? []), node]);
  }
  const nodes = items.map((item) => spare.get(identity(item))?.shift() ?? create(parent, item));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    update(node, items[index]);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  });
}

export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

let draw = () => {};
let queued = false;

export function drawWith(painter) {
  draw = painter;
  redraw();
}

export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    draw();
    // Moving an element, as sorting the pit's tables does, drops its focus.
    if (focused?.isConnected && document.activeElement === document.body)
      focused.focus({ preventScroll: true });
  });
}
