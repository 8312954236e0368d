// @ts-check
// The viewer's bar for an interval, where there is no picture.

import { element, mounted } from "./dom.js";

/** @type {Promise<typeof import("../../plotting/web/card.js")>} */
const cardModule = import(gemvizFile("viewer", "card.js"));

export default mounted(class {
  root = element("div", { class: "gv-card" });

  /** @param {{lower: number | null, upper: number, label: string}} range */
  async update(range) {
    const { gauge, scaleFor } = await cardModule;
    this.root.replaceChildren(gauge(range, null, scaleFor([range.upper])));
  }
});
