// Markers, and the unpacking of a scene's places and outlines.

/** @import {Lines, Pair, Scene} from "./types.js" */

/** @param {number} corners @param {(corner: number) => number} radius */
const polygon = (corners, radius, turn = 0) => Array.from({ length: corners }, (_, corner) => {
  const angle = 2 * Math.PI * (corner / corners + turn);
  return [radius(corner) * Math.sin(angle), -radius(corner) * Math.cos(angle)];
});
const ARM = [[-0.36, -1.2], [0.36, -1.2], [0.36, -0.36]];
const QUARTER_TURNS = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const CROSS = QUARTER_TURNS.flatMap(([cos, sin]) => ARM.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]));
const HOURGLASS = [[-1, -1.1], [1, -1.1], [0.2, 0], [1, 1.1], [-1, 1.1], [-0.2, 0]];
/** @type {Record<string, number[][]>} */
const POLYGONS = {
  square: polygon(4, () => 1.27, 1 / 8),
  diamond: polygon(4, () => 1.3),
  "triangle-up": polygon(3, () => 1.3),
  "triangle-down": polygon(3, () => 1.3, 1 / 2),
  "triangle-left": polygon(3, () => 1.3, 3 / 4),
  "triangle-right": polygon(3, () => 1.3, 1 / 4),
  hourglass: HOURGLASS,
  bowtie: HOURGLASS.map(([x, y]) => [y, x]),
  cross: CROSS,
  x: CROSS.map(([x, y]) => [(x - y) / Math.SQRT2, (x + y) / Math.SQRT2]),
  star: polygon(10, (corner) => (corner % 2 ? 0.54 : 1.4)),
};

/** Makes a marker the context's path. @param {CanvasRenderingContext2D} context @param {string} shape
 * @param {Pair} spot @param {number} radius */
export function traceMarker(context, shape, [across, down], radius) {
  context.beginPath();
  if (shape === "circle") context.arc(across, down, radius, 0, 2 * Math.PI);
  else for (const [x, y] of POLYGONS[shape]) context.lineTo(across + radius * x, down + radius * y);
  context.closePath();
}

/** The marker as a CSS shape, which costs far less than a canvas. @param {string} shape */
export function clipFor(shape) {
  return shape === "circle" ? "circle(36%)" : `polygon(${POLYGONS[shape].map(([x, y]) => `${50 + 36 * x}% ${50 + 36 * y}%`)})`;
}

/** @param {string} text */
export function bytesOf(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes.buffer;
}

/** @template {object} Key @template Value @param {(key: Key) => Value} work @returns {(key: Key) => Value} */
export function remembered(work) {
  const results = new WeakMap();
  return (key) => results.get(key) ?? results.set(key, work(key)).get(key);
}

export const placesOf = remembered((/** @type {Scene} */ scene) => {
  const numbers = new Float64Array(bytesOf(scene.points.places));
  return scene.points.ids.map((_, point) => /** @type {Pair} */ ([numbers[2 * point], numbers[2 * point + 1]]));
});

/** A path in which the scene's window is the unit square. */
export const pathOf = remembered((/** @type {Lines} */ { vertices, lengths }) => {
  const numbers = new Float32Array(bytesOf(vertices));
  const path = new Path2D();
  let at = 0;
  for (const length of lengths) {
    path.moveTo(numbers[at], numbers[at + 1]);
    for (const end = at + 2 * length; at < end; at += 2) path.lineTo(numbers[at], numbers[at + 1]);
  }
  return path;
});
