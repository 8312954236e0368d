// Paints one moment of a scene on a canvas.

import { ticks } from "./geometry.js";
import { ringedAt } from "./moments.js";
import { pathOf, placesOf, traceMarker } from "./shapes.js";

/** @import {Frame} from "./geometry.js" */
/** @import {Lines, Look, Moment, Pair, Theme} from "./types.js" */

const FADED = 0.14;
const MANY_RINGS = 200;
const MANY_RINGS_ON_A_MAP = 40;
const ROOMY_PX = 460;
const HATCH_PX = 9;
export const FONT_PX = 12.5;

const probe = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** @param {string} under @param {string} over @param {number} strength */
function mixed(under, over, strength) {
  for (const [fillStyle, globalAlpha] of [[under, 1], [over, strength]]) {
    Object.assign(probe, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
  }
  return `rgb(${probe.getImageData(0, 0, 1, 1).data.slice(0, 3).join(" ")})`;
}

/** The patch that labels a place, if any. @param {Moment} moment @param {Pair} place */
export function ownerOf({ scene, step }, [x, y]) {
  const [left, right, bottom, top] = scene.window;
  for (let patch = step.patches[0]; patch < step.patches[1]; patch++) {
    const path = pathOf(scene.patches[patch]);
    if (probe.isPointInPath(path, (x - left) / (right - left), (y - bottom) / (top - bottom))) return patch;
  }
  return null;
}

export class Painter {
  /** @param {Moment} moment @param {Frame} frame @param {Look} look @param {Theme} theme */
  constructor(moment, frame, look, theme) {
    this.moment = moment;
    this.scene = moment.scene;
    this.frame = frame;
    this.look = look;
    this.theme = theme;
    this.ink = look.grey ? "black" : theme.ink;
    this.paper = look.grey ? "white" : theme.paper;
    this.spots = placesOf(this.scene).map((place) => frame.toScreen(place));
    const size = this.spots.length <= 100 ? 4.6 : this.spots.length <= 800 ? 3.1 : 2.3;
    const room = Math.min(frame.area.width, frame.area.height) / (ROOMY_PX * theme.scale);
    this.radius = size * theme.scale * Math.sqrt(Math.min(room, 1.5));
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    this.#paintAxes(context);
    this.clipped(context, () => {
      if (this.scene.gallery) this.#paintGround(context);
      else this.#paintRegions(context);
      this.#paintPoints(context);
      if (this.moment.replaying) this.#paintNames(context);
    });
  }

  /** @param {CanvasRenderingContext2D} context @param {() => void} paint */
  clipped(context, paint, { left, top, width, height } = this.frame.area) {
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.lineJoin = "round";
    paint();
    context.restore();
  }

  /** @param {Lines} lines */
  #onScreen(lines) {
    const { window } = this.scene;
    const [left, bottom] = this.frame.toScreen([window[0], window[2]]);
    const [right, top] = this.frame.toScreen([window[1], window[3]]);
    const path = new Path2D();
    path.addPath(pathOf(lines), { a: right - left, d: top - bottom, e: left, f: bottom });
    return path;
  }

  /** The whole of a patch, also where others hide it. @param {CanvasRenderingContext2D} context @param {number} index */
  outline(context, index, width = 1.5, tint = 0.12) {
    const patch = this.scene.patches[index];
    const path = this.#onScreen(patch);
    const fillStyle = this.look.grey ? "black" : this.scene.classes[patch.label].colour;
    Object.assign(context, { fillStyle, globalAlpha: tint }).fill(path);
    Object.assign(context, { strokeStyle: this.ink, lineWidth: width * this.theme.scale, globalAlpha: 1 }).stroke(path);
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintRegions(context) {
    const { scene, look, frame, moment: { step, replaying } } = this;
    const [left, top] = frame.toScreen([scene.traced[0], scene.traced[3]]);
    const [right, bottom] = frame.toScreen([scene.traced[1], scene.traced[2]]);
    this.clipped(context, () => {
      if (scene.abstains) this.#paintHatching(context);
      this.#paintPatches(context);
      if (replaying && scene.balls) this.outline(context, step.patches[1] - 1, 2.2, 0.16);
      if (!look.boundary || !scene.truth) return;
      context.setLineDash([5 * this.theme.scale, 4 * this.theme.scale]);
      Object.assign(context, { strokeStyle: this.ink, lineWidth: 2 * this.theme.scale });
      context.stroke(this.#onScreen(scene.truth.boundary));
    }, { left, top, width: right - left, height: bottom - top });
  }

  /** On a map, the examples that a ball takes stand out from the rest. @param {CanvasRenderingContext2D} context
   * @param {number} ball */
  spotlight(context, ball) {
    const { gallery, points } = this.scene;
    if (!gallery) return;
    context.globalAlpha = 1 - FADED;
    this.#paintGround(context);
    context.globalAlpha = 1;
    gallery.owners.forEach((owner, point) => owner === ball && this.marker(context, points.labels[point], this.spots[point], 1.3));
    for (const [point, dashes] of /** @type {[number | undefined, number[]][]} */ ([[gallery.centres[ball], []], [gallery.edges[ball], [3, 2]]])) {
      if (point === undefined) continue;
      this.marker(context, points.labels[point], this.spots[point], 1.3);
      context.setLineDash(dashes);
      traceMarker(context, "circle", this.spots[point], 7 * this.theme.scale);
      Object.assign(context, { strokeStyle: this.ink, lineWidth: 1.8 * this.theme.scale }).stroke();
    }
    context.setLineDash([]);
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintGround(context) {
    const { left, top, width, height } = this.frame.area;
    Object.assign(context, { fillStyle: this.paper }).fillRect(left, top, width, height);
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintHatching(context) {
    const { left, top, width, height } = this.frame.area;
    this.#paintGround(context);
    Object.assign(context, { strokeStyle: mixed(this.paper, this.ink, 0.24), lineWidth: 1 });
    for (let offset = 0; offset < width + height; offset += HATCH_PX * this.theme.scale) {
      context.beginPath();
      context.moveTo(left + offset, top);
      context.lineTo(left + offset - height, top + height);
      context.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintPatches(context) {
    const { scene, look, moment: { step } } = this;
    const fills = scene.classes.map(({ colour, grey }) => (look.grey ? grey : mixed(this.paper, colour, look.strength)));
    const edges = scene.classes.map(({ colour }) => (look.grey ? "#555" : mixed(fills[0], mixed(colour, this.ink, 0.25), 0.7)));
    const wrongAreas = look.errors ? scene.truth?.elsewhere.map((lines) => this.#onScreen(lines)) : undefined;
    const wrong = mixed(this.paper, look.miss, 0.75);
    context.lineWidth = this.theme.scale;
    for (let index = step.patches[1] - 1; index >= step.patches[0]; index--) {
      const patch = scene.patches[index];
      const path = this.#onScreen(patch);
      Object.assign(context, { fillStyle: fills[patch.label] }).fill(path);
      if (wrongAreas) {
        context.save();
        context.clip(path);
        // A class that was added by hand is nowhere the likeliest.
        Object.assign(context, { fillStyle: wrong }).fill(wrongAreas[patch.label] ?? path);
        context.restore();
      }
      if (look.outlines || !scene.balls) Object.assign(context, { strokeStyle: edges[patch.label] }).stroke(path);
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {number} label @param {Pair} spot */
  marker(context, label, spot, size = 1) {
    const { colour, marker } = this.scene.classes[label] ?? this.scene.unlabelled;
    traceMarker(context, marker, spot, size * this.radius);
    Object.assign(context, { fillStyle: this.look.grey ? "black" : colour }).fill();
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintPoints(context) {
    const { scene, spots, radius, theme: { scale }, moment: { step, replaying } } = this;
    const ringed = ringedAt(scene, step);
    const needed = new Set([...ringed, ...scene.marks.flatMap(({ points }) => points)]);
    spots.forEach((spot, point) => {
      const removedAt = (replaying && scene.points.removedAt?.[point]) || Infinity;
      const faded = removedAt < step.number || (this.look.onlyCompression && !needed.has(point));
      context.globalAlpha = faded ? FADED : 1;
      this.marker(context, scene.points.labels[point], spot, removedAt === step.number ? 1.4 : 1);
    });
    const [gap, width] = ringed.length <= (scene.gallery ? MANY_RINGS_ON_A_MAP : MANY_RINGS) ? [2.9, 1.3] : [1, 0.5];
    Object.assign(context, { globalAlpha: 1, strokeStyle: this.ink, lineWidth: width * scale });
    for (const point of ringed) {
      traceMarker(context, "circle", spots[point], radius + gap * scale);
      context.stroke();
    }
    for (const { shape, filled, colour, points } of scene.marks) {
      const own = colour ?? this.ink;
      Object.assign(context, { fillStyle: own, strokeStyle: filled ? this.paper : own, lineWidth: (filled ? 1 : 1.6) * scale });
      for (const point of points) {
        traceMarker(context, shape, spots[point], radius + 4 * scale);
        if (filled) context.fill();
        context.stroke();
      }
    }
  }

  /** The points that the replay's caption speaks of. @param {CanvasRenderingContext2D} context */
  #paintNames(context) {
    const { scale, family } = this.theme;
    const named = Object.entries(this.moment.step.named).map(([name, point]) => ({ name, spot: this.spots[point] }));
    Object.assign(context, { strokeStyle: this.ink, lineWidth: 1.5 * scale }).beginPath();
    context.setLineDash([3 * scale, 3 * scale]);
    for (const { spot } of named) context.lineTo(...spot);
    context.stroke();
    context.setLineDash([]);
    Object.assign(context, { font: `700 ${14 * scale}px ${family}`, textAlign: "center", textBaseline: "middle" });
    const { left, top, width, height } = this.frame.area;
    named.sort((one, other) => one.spot[1] - other.spot[1]).forEach(({ name, spot }, order) => {
      traceMarker(context, "circle", spot, 10 * scale);
      Object.assign(context, { strokeStyle: this.ink, lineWidth: 2.5 * scale }).stroke();
      if (!this.frame.holds(spot)) return;
      const [reach, lift] = [context.measureText(name).width / 2 + 4, (order ? 21 : -21) * scale];
      const fits = spot[1] + 1.4 * lift > top && spot[1] + 1.4 * lift < top + height;
      const at = /** @type {Pair} */ ([Math.min(Math.max(spot[0], left + reach), left + width - reach), spot[1] + (fits ? lift : -lift)]);
      Object.assign(context, { strokeStyle: this.paper, lineWidth: 4 * scale }).strokeText(name, ...at);
      Object.assign(context, { fillStyle: this.ink }).fillText(name, ...at);
    });
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintAxes(context) {
    const { frame: { view, area }, scene: { axes }, theme: { ink, paper, family, scale } } = this;
    const bottom = area.top + area.height;
    Object.assign(context, { font: `${FONT_PX * scale}px ${family}`, textBaseline: "middle", textAlign: "center" });
    Object.assign(context, { strokeStyle: mixed(paper, ink, 0.35), fillStyle: mixed(paper, ink, 0.8), lineWidth: 1 });
    context.strokeRect(area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
    if (this.scene.gallery) return; // A map's axes mean nothing.
    const probed = ticks(axes[0], view[0], view[1], 6).map(([, text]) => context.measureText(text).width);
    const spacing = Math.min(Math.max(40 * scale, ...probed) + 12, 130 * scale);
    for (const [value, text] of ticks(axes[0], view[0], view[1], area.width / spacing)) {
      const [across] = this.frame.toScreen([value, 0]);
      context.fillRect(across - 0.5, bottom, 1, 4);
      context.fillText(text, across, bottom + 13 * scale, spacing);
    }
    context.fillText(axes[0].title, area.left + area.width / 2, bottom + 28 * scale, area.width);
    const upward = upwardTicks(axes[1], view, area.height, scale);
    context.textAlign = "right";
    for (const [value, text] of upward) {
      const [, down] = this.frame.toScreen([0, value]);
      context.fillRect(area.left - 4, down - 0.5, 4, 1);
      context.fillText(text, area.left - 7, down);
    }
    context.save();
    context.translate(area.left - leftMargin(upward, this.theme) + 9 * scale, area.top + area.height / 2);
    context.rotate(-Math.PI / 2);
    Object.assign(context, { textAlign: "center" }).fillText(axes[1].title, 0, 0, area.height);
    context.restore();
  }
}

/** @param {import("./types.js").Axis} axis @param {import("./types.js").View} view @param {number} height
 * @param {number} scale @returns {[number, string][]} */
export function upwardTicks(axis, view, height, scale) {
  const shortened = (/** @type {string} */ text) => (text.length > 15 ? `${text.slice(0, 14)}…` : text);
  const spacing = (axis.categories.length ? 18 : 52) * scale;
  return ticks(axis, view[2], view[3], height / spacing).map(([value, text]) => [value, shortened(text)]);
}

/** Room for the upward axis's title and these ticks. @param {[number, string][]} upward @param {Theme} theme */
export function leftMargin(upward, { family, scale }) {
  probe.font = `${FONT_PX * scale}px ${family}`;
  return Math.round(25 * scale + Math.max(14 * scale, ...upward.map(([, text]) => probe.measureText(text).width)));
}
