// Hovering and editing on the picture, with a pointer or with the arrow keys.

import { element } from "./dom.js";

const GRAB_PX = 14;
const KEY_STEP_PX = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pointer {
  // Places on screen are pixels from the top left of the plotting area.
  constructor(canvas) {
    this.canvas = canvas;
    this.tip = element("div", { class: "gv-tip", role: "status", hidden: "" });
    this.cursor = element("div", { class: "gv-cursor", hidden: "" });
    const { stage } = canvas;
    stage.append(this.tip, this.cursor);
    stage.addEventListener("pointermove", (event) => this.moveTo(this.locate(event)));
    stage.addEventListener("pointerdown", (event) => this.down(event));
    stage.addEventListener("pointerup", (event) => this.drop(this.locate(event)));
    stage.addEventListener("keydown", (event) => this.key(event));
    for (const type of ["pointerleave", "pointercancel", "blur"]) stage.addEventListener(type, () => this.leave());
  }

  locate(event) {
    const box = this.canvas.underlay.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  within([across, down]) {
    const { area } = this.canvas;
    return area && across >= 0 && down >= 0 && across <= area.width && down <= area.height;
  }

  nearest(spot) {
    let best, least = GRAB_PX;
    for (const [number, { place }] of this.canvas.points) {
      const [across, down] = this.canvas.toScreen(place);
      const distance = Math.hypot(across - spot[0], down - spot[1]);
      if (distance < least) [best, least] = [number, distance];
    }
    return best;
  }

  moveTo(spot, byKeys = false) {
    if (!this.within(spot)) return this.held ? undefined : this.leave();
    const { area, stage, data } = this.canvas;
    this.spot = spot;
    const target = data.tool && data.tool !== "add" && !this.held ? this.canvas.points.get(this.nearest(spot)) : undefined;
    const [across, down] = target && !byKeys ? this.canvas.toScreen(target.place) : spot;
    this.cursor.hidden = !(byKeys || target || this.held);
    this.cursor.style.translate = `${area.left + across}px ${area.top + down}px`;
    this.tip.textContent = this.canvas.inspect(this.canvas.toPlace(spot));
    this.tip.hidden = !this.tip.textContent;
    const left = Math.min(area.left + spot[0] + 14, stage.clientWidth - this.tip.offsetWidth);
    this.tip.style.translate = `${Math.max(left, 0)}px ${area.top + spot[1] + 18}px`;
  }

  leave() {
    this.held = null;
    this.tip.hidden = this.cursor.hidden = true;
    this.canvas.inspect(null);
  }

  down(event) {
    const spot = this.locate(event);
    if (event.button !== 0 || !this.within(spot)) return;
    this.moveTo(spot);
    this.use(spot);
    if (this.held) this.canvas.stage.setPointerCapture(event.pointerId);
  }

  use(spot) {
    const action = this.canvas.data.tool;
    const point = this.nearest(spot);
    if (!action || (action !== "add" && point === undefined)) return;
    if (action === "drag") this.held = { point, from: spot };
    else this.canvas.outbox.post({ action, point, place: this.canvas.toPlace(spot) });
  }

  drop(spot) {
    if (!this.held) return;
    const { point, from } = this.held;
    const end = this.within(spot) ? spot : this.spot;
    this.held = null;
    if (Math.hypot(end[0] - from[0], end[1] - from[1]) > 2) {
      this.canvas.outbox.post({ action: "drag", point, place: this.canvas.toPlace(end) });
    }
  }

  key(event) {
    const { area } = this.canvas;
    const spot = this.spot ?? [area.width / 2, area.height / 2];
    if (event.key in ARROWS) {
      const step = KEY_STEP_PX * (event.shiftKey ? 5 : 1);
      const next = spot.map((value, axis) => value + step * ARROWS[event.key][axis]);
      this.moveTo(this.within(next) ? next : spot, true);
    } else if (event.key === "Enter" || event.key === " ") {
      this[this.held ? "drop" : "use"](spot);
    } else if (event.key === "Escape") {
      this.leave();
    } else {
      return;
    }
    event.preventDefault();
  }
}
