// Small helpers. Names and notes reach the page only through `make`, and so only as text.

const byId = (id) => document.getElementById(id);

function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null));
  return node;
}

const shownFacts = new Map();

/** Fills the node again only if `facts` have changed, so that it can be clicked while playing. */
function refill(node, facts, build) {
  const key = JSON.stringify(facts);
  if (shownFacts.get(node) !== key) {
    shownFacts.set(node, key);
    const focused = node.contains(document.activeElement) ? document.activeElement.id : "";
    node.replaceChildren(...build().filter((child) => child !== null));
    if (focused) byId(focused)?.focus({ preventScroll: true });
  }
}

const colored = (color, ...children) => make("span", { style: `color: ${color}` }, ...children);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const seconds = (value) => `${value.toFixed(1)} s`;
const lowered = (text) => text.charAt(0).toLowerCase() + text.slice(1);

function clockText(time) {
  const whole = Math.floor(time);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** The colour that is `share` of the way along a list of colours such as "#0072b2". */
function blend(colors, share) {
  const place = clamp(share, 0, 1) * (colors.length - 1);
  const first = Math.min(Math.floor(place), colors.length - 2);
  const channel = (color, at) => parseInt(color.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => {
    const [from, to] = [channel(colors[first], at), channel(colors[first + 1], at)];
    return Math.round(from + (to - from) * (place - first));
  });
  return `rgb(${mixed})`;
}

function showFault(text) {
  byId("fault").hidden = !text;
  byId("fault").textContent = text;
}

const VIEW_CONTROLS = ["floor", "layer", "links", "sight"];

/** Returns each control's value by its id. */
function readControls(ids) {
  return Object.fromEntries(ids.map(byId).map((node) => [node.id, node.type === "checkbox" ? node.checked : node.value]));
}

/** Sets the controls, except a list that no longer offers its value. */
function restoreControls(values) {
  for (const [id, value] of Object.entries(values)) {
    const node = byId(id);
    if (node.type === "checkbox") node.checked = value;
    else if ([...node.options].some((option) => option.value === value)) node.value = value;
  }
}
