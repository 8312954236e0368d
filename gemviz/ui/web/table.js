// A small table whose cells are plain text.

import { element, mounted } from "./dom.js";

class Table {
  root = element("div", { class: "gv-table", tabindex: 0, role: "group", "aria-label": "Table" });

  update({ columns }) {
    const head = element("tr", {}, ...columns.map(([name]) => element("th", { scope: "col" }, name)));
    const rows = columns[0][1].map((_, row) => element("tr", {}, ...columns.map(([, cells]) => element("td", {}, cells[row]))));
    this.root.replaceChildren(element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows)));
  }
}

export default mounted(Table);
