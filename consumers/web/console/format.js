const formatter = (options) => new Intl.NumberFormat("en", options).format;

export const whole = formatter({ maximumFractionDigits: 0 });
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
export const precise = formatter({ minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
export const percent = formatter({ style: "percent" });

export const score = (value) => (value == null ? "–" : value.toFixed(2));

/** A probability as a percentage, which is never rounded to certainty. */
export function chance(value) {
  if (value > 0 && value < 0.005) return "<1%";
  return value < 1 && value >= 0.995 ? ">99%" : percent(value);
}

export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const duration = (seconds) =>
  seconds < 1 ? `${whole(seconds * 1000)} ms` : `${compact(seconds)} s`;

export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${compact(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}
