// Between the plane and the screen.

/** @import {Area, Axis, Pair, View} from "./types.js" */

const CLOSEST = 1e-4;
const FARTHEST = 50;

/** @param {View} view @returns {Pair} */
const spans = ([left, right, bottom, top]) => [right - left, top - bottom];

export class Frame {
  /** @param {View} view @param {Area} area */
  constructor(view, area) {
    this.view = view;
    this.area = area;
  }

  /** The largest frame in `room`. @param {View} view @param {Area} room @param {boolean} equalAxes */
  static within(view, room, equalAxes) {
    const [across, up] = spans(view);
    const scale = Math.min(room.width / across, room.height / up);
    const [width, height] = equalAxes ? [across * scale, up * scale] : [room.width, room.height];
    return new Frame(view, { left: room.left + (room.width - width) / 2, top: room.top, width, height });
  }

  /** @param {Pair} place @returns {Pair} */
  toScreen([x, y]) {
    const { view, area } = this;
    const [across, up] = spans(view);
    return [area.left + ((x - view[0]) / across) * area.width, area.top + ((view[3] - y) / up) * area.height];
  }

  /** @param {Pair} spot @returns {Pair} */
  toPlace([x, y]) {
    const { view, area } = this;
    const [across, up] = spans(view);
    return [view[0] + ((x - area.left) / area.width) * across, view[3] - ((y - area.top) / area.height) * up];
  }

  /** The nearest spot inside the area. @param {Pair} spot @returns {Pair} */
  confine([x, y]) {
    const { left, top, width, height } = this.area;
    return [Math.min(Math.max(x, left), left + width), Math.min(Math.max(y, top), top + height)];
  }

  /** @param {Pair} spot */
  holds(spot) {
    return this.confine(spot).every((value, axis) => value === spot[axis]);
  }

  /** @returns {Pair} */
  get middle() {
    return [this.area.left + this.area.width / 2, this.area.top + this.area.height / 2];
  }

  /** The view, `factor` times as wide, that shows at `to` what is now at `from`.
   * @param {number} factor @param {Pair} from @param {Pair} to */
  moved(factor, from = this.middle, to = from) {
    const [held, target] = [this.toPlace(from), this.toPlace(to)];
    return /** @type {View} */ (this.view.map((edge, i) => held[i >> 1] + (edge - target[i >> 1]) * factor));
  }

  /** The view that shows a dragged box whole. @param {Pair} one @param {Pair} other @param {boolean} equalAxes
   * @returns {View} */
  boxed(one, other, equalAxes) {
    if (equalAxes) {
      const share = Math.max(Math.abs(one[0] - other[0]) / this.area.width, Math.abs(one[1] - other[1]) / this.area.height);
      return this.moved(share, [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2], this.middle);
    }
    const [[x, y], [u, v]] = [this.toPlace(one), this.toPlace(other)];
    return [Math.min(x, u), Math.max(x, u), Math.min(y, v), Math.max(y, v)];
  }
}

/** Whether `view` is neither too close nor too far. @param {View} view @param {View} home */
export function isReasonable(view, home) {
  return spans(view).every((span, axis) => span > CLOSEST * spans(home)[axis] && span < FARTHEST * spans(home)[axis]);
}

/** `view` slid back inside `home`, or null if it is as large. @param {View} view @param {View} home */
export function keptInside(view, home) {
  if (spans(view).some((span, axis) => span >= spans(home)[axis] * (1 - 1e-9))) return null;
  const shift = (/** @type {number} */ low) => Math.max(home[low] - view[low], 0) + Math.min(home[low + 1] - view[low + 1], 0);
  return /** @type {View} */ (view.map((edge, index) => edge + shift(index & 2)));
}

/** At most about `most` round values with their texts.
 * @param {Axis} axis @param {number} low @param {number} high @param {number} most @returns {[number, string][]} */
export function ticks({ categories }, low, high, most) {
  const rough = (high - low) / Math.max(most, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const step = categories.length ? Math.ceil(rough) : round;
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  if (categories.length) return values.filter((value) => value in categories).map((value) => [value, categories[value]]);
  return values.map((value) => [value, String(Number(value.toPrecision(13))).replace(/^-/, "−")]);
}
