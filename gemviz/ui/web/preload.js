// Draws nothing, and is on every page. Mounting it starts the download of the drawing code.

import "./canvas.js";
import "./slider.js";
import { element, mounted } from "./dom.js";

// Streamlit adds to the history whenever a setting changes, so that one drag would take dozens
// of presses of Back. Only a move to another page should.
const push = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const samePage = new URL(url, location.href).pathname === location.pathname;
  return samePage ? history.replaceState(state, title, url) : push(state, title, url);
};

export default mounted(class {
  root = element("span", { class: "gv-preload" });

  update() {}
});
