// Which step and statement to show. A picture and its interval always come from one moment.

/** @import {Moment, Scene, Step, Wish} from "./types.js" */

/** The number of the step that a limit of `d` gives. @param {Scene} scene @param {number} [d] */
export function endOf(scene, d) {
  return scene.d === null ? scene.steps[0].number : Math.min(d ?? scene.d, scene.lastStep ?? Infinity);
}

/** Null if the scene does not hold it. @param {Scene} scene @param {Wish} wish @returns {Moment | null} */
export function momentOf(scene, { d, beta, step: wanted }) {
  const end = endOf(scene, d);
  const replaying = scene.d !== null && wanted > 0 && wanted <= end;
  const step = scene.steps.find(({ number }) => number === (replaying ? wanted : end));
  const place = scene.betas.findIndex(({ value }) => value === (beta ?? scene.beta));
  if (!step || (place < 0 && scene.beta !== null)) return null;
  return { scene, step, end, replaying, statement: step.statements[place] ?? null, beta: scene.betas[place] ?? null };
}

/** Every picture's moment, or null: they move together or not at all. @param {Scene[]} scenes @param {Wish} wish */
export function momentsOf(scenes, wish) {
  const moments = scenes.map((scene) => momentOf(scene, wish)).filter((moment) => moment !== null);
  return moments.length === scenes.length ? moments : null;
}

/** The steps that a replay can stop at, in order. @param {Scene[]} scenes @param {Wish} wish */
export function replayStops(scenes, wish) {
  const end = Math.max(...scenes.map((scene) => endOf(scene, wish.d)));
  const held = new Set(scenes.flatMap(({ steps }) => steps.map(({ number }) => number)));
  return [...held].filter((step) => step <= end && momentsOf(scenes, { ...wish, step })).sort((a, b) => a - b);
}

/** @param {Scene} scene @param {Step} step */
export function ringedAt(scene, step) {
  return [...scene.ringOrder.slice(0, step.ringedFirst), ...step.ringedAlso];
}
