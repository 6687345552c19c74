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

export const address = (view, fields) => `#${view}?${new URLSearchParams(fields)}`;

/** Gives a node the children of another. Those that did not change stay, scrolled as they were. */
export function patch(node, fresh) {
  const [olds, news] = [[...node.childNodes], [...fresh.childNodes]];
  olds.slice(news.length).forEach((old) => old.remove());
  news.forEach((child, index) => {
    const old = olds[index];
    if (!old) node.append(child);
    else if (old.cloneNode().isEqualNode(child.cloneNode())) patch(old, child);
    else old.replaceWith(child);
  });
}
