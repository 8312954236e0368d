// The buttons and the slider that step through a run.

import { button, element } from "./dom.js";

const STEP_MS = 1100;

export class Replay {
  /** The steps on offer. The slider has one more position, for the finished classifier. @type {number[]} */
  #stops = [];
  #step = 0;
  #timer = 0;
  #play = button("", "", () => (this.#timer ? this.pause() : this.#start()));
  #range = element("input", { type: "range", min: 0, "aria-label": "Step of the replay" });
  root = element("div", { class: "gv-replay" },
    this.#play,
    this.#range,
    button("‹", "Step back", () => this.#jump(Math.max(this.#position - 1, 0))),
    button("›", "Step forward", () => this.#jump(this.#next)),
  );

  /** @param {(step: number) => void} chosen gets 0 for the finished classifier */
  constructor(chosen) {
    this.chosen = chosen;
    this.#play.classList.add("gv-play");
    this.#range.addEventListener("input", () => this.#jump(Number(this.#range.value)));
    this.pause();
  }

  /** @param {number[]} stops @param {number} step */
  update(stops, step) {
    this.#stops = stops;
    this.#step = step;
    Object.assign(this.#range, { max: stops.length, value: this.#position });
    this.#range.ariaValueText = this.#position < stops.length ? `Step ${step} of ${stops.at(-1)}` : "Finished";
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#label("▶ Replay", "Replay the steps");
  }

  get #position() {
    const position = this.#step ? this.#stops.findIndex((stop) => stop >= this.#step) : -1;
    return position < 0 ? this.#stops.length : position;
  }

  get #next() {
    return (this.#position + 1) % (this.#stops.length + 1);
  }

  #start() {
    this.#label("❚❚ Pause", "Pause the replay");
    this.#timer = setInterval(() => this.#advance(), STEP_MS);
    this.#advance();
  }

  #advance() {
    if (this.root.isConnected) this.chosen(this.#stops[this.#next] ?? 0);
    if (!this.#step || !this.root.isConnected) this.pause();
  }

  /** @param {number} position */
  #jump(position) {
    this.pause();
    this.chosen(this.#stops[position] ?? 0);
  }

  /** @param {string} textContent @param {string} title */
  #label(textContent, title) {
    Object.assign(this.#play, { textContent, title, ariaLabel: title });
  }
}
