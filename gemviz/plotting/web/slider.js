// A slider for d or β, where the page has none of its own.

import { element } from "./dom.js";

/** @param {import("./types.js").Slider} slider @param {number | null} start @param {(value: number) => void} moved */
export function sliderFor({ label, help, stops }, start, moved) {
  const index = stops.findIndex(({ value }) => value === start);
  const range = element("input", { type: "range", min: 0, max: stops.length - 1, value: index, "aria-label": label });
  const shown = element("b");
  const show = () => (shown.textContent = range.ariaValueText = stops[Number(range.value)].text);
  show();
  range.addEventListener("input", () => {
    show();
    moved(stops[Number(range.value)].value);
  });
  return element("label", { class: "gv-setting", title: help }, element("span", {}, label), shown, range);
}
