// Stepping through GEM's construction, entirely in the browser.

import { button, element } from "./dom.js";

const STEP_MS = 1100;
const FADED = 0.12;

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export class Replay {
  // The ball being grown, from 0; null shows the finished classifier.
  ball = null;
  count = 0;
  #timer = null;

  constructor(changed) {
    this.changed = changed;
    this.play = button("", "", () => (this.#timer === null ? this.start() : this.pause()));
    this.play.classList.add("gv-play");
    this.range = element("input", {
      type: "range",
      min: 0,
      "aria-label": "Step of the construction",
      oninput: () => this.jump(Number(this.range.value)),
    });
    this.controls = element("div", { class: "gv-replay" },
      this.play,
      button("‹", "Step back", () => this.jump(this.position - 1)),
      button("›", "Step forward", () => this.jump((this.position + 1) % (this.count + 1))),
      this.range,
    );
    this.caption = element("p", { class: "gv-caption", "aria-live": "polite" });
    this.pause();
  }

  get position() {
    return this.ball ?? this.count;
  }

  update(data, points) {
    const story = JSON.stringify([data.steps, data.labels]);
    if (story !== this.story) {
      this.pause();
      this.ball = null;
    }
    Object.assign(this, { story, data, points, count: data.labels.length });
    this.controls.hidden = this.caption.hidden = !data.steps;
    this.range.max = this.count;
    if (data.steps) this.describe();
  }

  start() {
    this.label("❚❚ Pause", "Pause the replay");
    this.#timer = setInterval(() => this.advance(), STEP_MS);
    this.advance();
  }

  advance() {
    this.show(this.ball === null ? 0 : this.ball + 1);
    if (this.ball === null || !this.controls.isConnected) this.pause();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    this.label("▶ Replay", "Replay the construction");
  }

  label(text, description) {
    Object.assign(this.play, { textContent: text, title: description, ariaLabel: description });
  }

  jump(position) {
    this.pause();
    this.show(Math.max(position, 0));
  }

  show(position) {
    this.ball = position < this.count ? position : null;
    this.describe();
    this.changed();
  }

  describe() {
    this.range.value = this.position;
    this.range.ariaValueText = this.ball === null ? "Finished" : `Ball ${this.ball + 1} of ${this.count}`;
    this.caption.textContent = this.sentence();
  }

  sentence() {
    const { ball, count, data: { steps, labels, classes } } = this;
    if (ball === null) {
      const end = steps.blockers.length < count ? "the last one infinite" : "stopped by d";
      return `Finished: ${counted(count, "ball")}, ${end}. Press Replay to watch them grow.`;
    }
    const name = `Ball ${ball + 1} of ${count} (${classes[labels[ball]]})`;
    const removed = counted(steps.removed[ball], "example");
    if (ball === steps.blockers.length) return `${name}: nothing blocks it, so it is infinite and removes the last ${removed}.`;
    const blocker = classes[this.points.get(steps.blockers[ball]).label];
    if (steps.empty.includes(ball)) return `${name} is empty: an example of ${blocker} lies on its centre.`;
    const left = steps.removed.slice(ball + 1).reduce((sum, number) => sum + number, 0);
    return `${name} is blocked by an example of ${blocker}, and removes ${removed}; ${left.toLocaleString("en")} left.`;
  }

  // Fades what earlier balls removed, enlarges what this one removes, and marks its two ends.
  dress(traces, theme) {
    const { ball, data: { steps } } = this;
    if (ball === null) return;
    for (const trace of traces) {
      if (trace.meta === "class") {
        const when = trace.customdata.map((point) => steps.removedBy[point]);
        const { size } = trace.marker;
        trace.marker.opacity = when.map((step) => (step < ball ? FADED : 1));
        trace.marker.size = when.map((step) => (step === ball ? 1.5 * size : size));
        trace.marker.line = { width: 0 };
      } else if (trace.meta === "compression") {
        Object.assign(trace, { x: trace.x.slice(0, ball + 1), y: trace.y.slice(0, ball + 1) });
      }
    }
    const ends = [["centre", steps.blockers[ball - 1] ?? 0], ["blocker", steps.blockers[ball]]]
      .filter(([, point]) => point !== undefined)
      .map(([name, point]) => ({ name, place: this.points.get(point).place }));
    const centreIsHigher = ends.length < 2 || ends[0].place[1] > ends[1].place[1];
    traces.push({
      type: "scatter",
      mode: "lines+markers+text",
      meta: "step",
      showlegend: false,
      x: ends.map(({ place }) => place[0]),
      y: ends.map(({ place }) => place[1]),
      text: ends.map(({ name }) => name),
      textposition: centreIsHigher ? ["top center", "bottom center"] : ["bottom center", "top center"],
      textfont: { weight: 700, size: 14 * theme.scale, shadow: `0 0 3px ${theme.paper}, 0 0 3px ${theme.paper}, 0 0 3px ${theme.paper}` },
      line: { color: theme.ink, width: 1.5 * theme.scale, dash: "dot" },
      marker: { symbol: ["circle-open", "diamond-open"], size: 19 * theme.scale, color: theme.ink, line: { width: 2.5 } },
    });
  }
}
