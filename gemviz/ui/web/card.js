// @ts-check
// The viewer's card, or just its bar for an interval, where there is no picture.

import { element, mounted } from "./dom.js";

/** @type {Promise<typeof import("../../plotting/web/card.js")>} */
const cardModule = import(gemvizFile("viewer", "card.js"));

export default mounted(class {
  root = element("div", { class: "gv-card" });

  /** @param {import("../../plotting/web/types.js").Moment | {lower: number, upper: number, label: string}} shown */
  async update(shown) {
    const { fullCard, gauge, scaleFor } = await cardModule;
    if ("label" in shown) this.root.replaceChildren(gauge(shown, null, scaleFor([shown.upper])));
    else this.root.replaceChildren(fullCard(shown, scaleFor([shown.statement?.[1] ?? 0, shown.step.risk?.value ?? 0])));
  }
});
