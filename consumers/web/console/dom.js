// Every node is built here, and strings only ever become text nodes: nothing is parsed as HTML.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replaces the children. Lists are flattened, and null and false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((each) => each != null && each !== false));
  return node;
}

export const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

export const address = (view, fields) => `#${view}?${new URLSearchParams(fields)}`;

/** Submitting the form puts it in the address, so that links and the back button work. */
export function keepInAddress(form, view) {
  onSubmit(form, () => {
    const before = location.hash;
    location.hash = address(
      view,
      [...new FormData(form)].filter(([, value]) => value),
    );
    if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
  });
}

/** Fills the form from an address. A field that the address leaves out takes its default. */
export function restore(form, parameters) {
  form.reset();
  for (const field of form.elements) {
    if (parameters.get(field.name)) field.value = parameters.get(field.name);
  }
}
