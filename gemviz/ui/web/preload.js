// Draws nothing. Importing these starts the download of plotly.js.

import "./canvas.js";
import "./slider.js";
import { element, mounted } from "./dom.js";

export default mounted(class {
  root = element("span", { class: "gv-preload" });

  update() {}
});
