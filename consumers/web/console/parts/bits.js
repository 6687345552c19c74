import { svg } from "../dom.js";

export const bitsOf = (hex) =>
  [...hex].flatMap((digit) => [8, 4, 2, 1].map((place) => Boolean(parseInt(digit, 16) & place)));

export function bitGrid(bits, label, kind = "") {
  const width = 32 * Math.ceil(Math.sqrt(bits.length / 256));
  const cell = (bit, index) =>
    svg("rect", {
      x: index % width,
      y: Math.floor(index / width),
      width: 0.8,
      height: 0.8,
      rx: 0.2,
      class: bit ? "set" : null,
    });
  const viewBox = `0 0 ${width - 0.2} ${Math.ceil(bits.length / width) - 0.2}`;
  const attributes = { class: `bits ${kind}`, viewBox, role: "img", "aria-label": label };
  return svg("svg", attributes, bits.map(cell));
}
