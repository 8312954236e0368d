// Asks the server for the next piece of a long job once the last is drawn. The work therefore
// keeps the browser's pace, and ends when the page is left.

import { element, mounted } from "./dom.js";

const BUSY = '[data-test-script-state="running"], [data-test-script-state="rerunRequested"]';
// Longer than a slider's wait, so that the visitor's own changes go first.
const PAUSE_MS = 50;

class Tick {
  root = element("span", { class: "gv-tick-request" });

  update({ count }) {
    clearInterval(this.timer);
    if (count === null) return;
    let quiet = false;
    this.timer = setInterval(() => {
      const wasQuiet = quiet;
      quiet = !document.querySelector(BUSY);
      if (this.root.isConnected && !(wasQuiet && quiet)) return;
      clearInterval(this.timer);
      if (this.root.isConnected) this.send(count);
    }, PAUSE_MS / 2);
  }
}

export default mounted(Tick);
