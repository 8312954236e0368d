// The certificate beside a picture. Every bound and percentage in it was written by the core.

import { element } from "./dom.js";

/** @import {Figure, Moment} from "./types.js" */

const SCALES = [0.002, 0.02, 0.2, 0.4, 1];

/** @param {number} count */
const whole = (count) => count.toLocaleString("en");

/** The end of the bar. Scales are few, so that most changes move the bar and not its ticks. @param {number[]} shares */
export function scaleFor(shares) {
  return SCALES.find((scale) => scale >= Math.max(...shares)) ?? 1;
}

/** The figures in one line. @param {Moment} moment */
export function summaryOf({ scene, step, statement }) {
  if (!statement) return "";
  return [
    `k = ${whole(step.k)}${step.limited ? " (stopped by d)" : ""}`,
    `${scene.illustrative ? "illustrative interval" : "risk"} ${statement[2]}`,
    ...(step.abstention.value ? [`abstains on ${step.abstention.text}`] : []),
    ...(statement[4] ? [`wrong or abstains ${statement[4]}`] : []),
  ].join(" · ");
}

/** @param {{lower: number | null, upper: number, label: string}} range @param {Figure | null} risk @param {number} scale */
export function gauge({ lower, upper, label }, risk, scale) {
  const along = (/** @type {number} */ share) => `${(100 * share) / scale}%`;
  const bar = element("div", { class: "gv-gauge", role: "img", "aria-label": risk ? `${label}; true risk ${risk.text}` : label },
    element("div", { class: "gv-track" }),
    element("div", { class: "gv-range", style: `left:${along(lower ?? 0)};width:${along(upper - (lower ?? 0))}` }),
    ...[0, 25, 50, 75, 100].map((share) =>
      element("span", { class: "gv-tick", style: `left:${share}%` }, `${Number((share * scale).toPrecision(6))}%`)),
  );
  if (risk) {
    const at = along(risk.value);
    bar.append(
      element("div", { class: "gv-mark", style: `left:${at}` }),
      element("span", { class: "gv-mark-label", style: `left:${at};translate:-${at}` }, `true risk ${risk.text}`),
    );
  }
  return bar;
}

/** @param {Moment} moment @param {number} scale */
function gaugeOf({ scene, step, statement }, scale) {
  if (!statement) return "";
  const label = `${scene.illustrative ? "Illustrative interval" : "Certified risk"}: ${statement[2]}`;
  return gauge({ lower: statement[0], upper: statement[1], label }, step.risk, scale);
}

/** @param {Moment} moment @param {(Node | string)[]} parts */
const card = ({ scene }, ...parts) => element("div", { class: scene.illustrative ? "gv-card gv-void" : "gv-card" }, ...parts);
/** @param {(Node | string)[]} parts */
const small = (...parts) => element("p", { class: "gv-small" }, ...parts);

/** @param {Moment} moment @param {number} scale */
export function barCard(moment, scale) {
  if (!moment.statement) return "";
  const kind = moment.scene.illustrative ? "Illustrative bound" : "Risk";
  const withAbstentions = moment.statement[4];
  return card(moment,
    element("p", { class: "gv-headline gv-modest" }, `${kind} ${moment.statement[2]}`),
    gaugeOf(moment, scale),
    withAbstentions ? small("It may abstain. Counting that as wrong gives ", element("b", {}, withAbstentions), ".") : "",
  );
}

/** @param {Moment} moment @param {number} scale */
export function fullCard(moment, scale) {
  const { scene, step, statement, replaying } = moment;
  if (!statement) return "";
  const kind = scene.illustrative ? "Illustrative interval" : "Certified risk";
  const meaning = replaying ? `, had d been ${whole(step.number)}` : scene.illustrative ? "" : ": the chance of a wrong label";
  const counts = [[whole(step.k), "compression size k"], [whole(scene.n), "examples N"]];
  if (typeof step.errors === "number") {
    counts.push([whole(step.errors), step.k ? "others labelled wrongly" : "labelled wrongly"]);
    if (!step.k) counts.shift();
  }
  if (scene.abstains) counts.push([step.abstention.text, step.risk ? "abstains" : "abstains (training)"]);
  return card(moment,
    small(kind + meaning),
    element("p", { class: "gv-headline" }, statement[2]),
    gaugeOf(moment, scale),
    element("p", {}, statement[3]),
    element("div", { class: "gv-counts" }, ...counts.map(([count, name]) =>
      element("p", {}, element("b", {}, count), element("span", { class: "gv-small" }, name)))),
    step.limited ? limitAlarm(moment, statement[4]) : "",
    step.withheld ? element("p", { class: "gv-small gv-withheld" }, element("b", {}, "Upper bound only. "), step.withheld) : "",
  );
}

/** @param {Moment} moment @param {string} withAbstentions */
function limitAlarm({ step: { number, k, abstention, risk } }, withAbstentions) {
  const heading = (/** @type {string} */ rest) => element("p", {}, element("b", {}, `Stopped at d = ${whole(number)}, ${rest}.`));
  if (!withAbstentions) {
    const wrong = `with ${whole(k - number)} other ${k - number === 1 ? "example" : "examples"} still wrong`;
    return element("div", { class: "gv-alarm" }, heading(wrong), small("Each of them counts in k, beside the picks."));
  }
  return element("div", { class: "gv-alarm" },
    heading(`and abstains on ${abstention.text} of ${risk ? "new" : "the N"} examples`),
    element("div", { class: "gv-split" }, element("div", { style: `width:${100 * abstention.value}%` }), element("div")),
    small("So k only reached its limit. Counting abstentions as wrong gives ", element("b", {}, withAbstentions), "."),
  );
}
