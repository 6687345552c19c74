// The chosen view stands in the address before the `#`, so that every link on the page keeps it.

const BOUNDS = ["since", "until", "source"];

/** Reads a view from parameters whose names may have a prefix. With none of them, it is null. */
export function viewIn(parameters, prefix = "") {
  const given = BOUNDS.map((name) => [name, parameters.get(prefix + name)]);
  const bounds = given.filter(([, value]) => value?.trim());
  return bounds.length ? Object.fromEntries(bounds) : null;
}

export const chosenView = () => viewIn(new URLSearchParams(location.search));

export function chooseView(view) {
  const address = new URL(location);
  address.search = new URLSearchParams(view ?? {});
  if (address.href !== location.href) history.pushState(null, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function describeView(view) {
  if (!view) return "all the text";
  const { since, until, source } = view;
  const time = (text) => (/^[\d.]+ ?[a-z]+$/i.test(text.trim()) ? `${text} ago` : text);
  const parts = [
    source && `from ${source}`,
    since && `since ${time(since)}`,
    until && `before ${time(until)}`,
  ];
  return `the text ${parts.filter(Boolean).join(", ")}`;
}
