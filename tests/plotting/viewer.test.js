import assert from "node:assert/strict";
import { test } from "node:test";

import { scaleFor, summaryOf } from "../../gemviz/plotting/web/card.js";
import { Frame, isReasonable, keptInside, ticks } from "../../gemviz/plotting/web/geometry.js";
import { momentOf, momentsOf, replayStops, ringedAt } from "../../gemviz/plotting/web/moments.js";

const BETAS = [0.01, 0.1];

/** Each statement names its own step and β. */
function scene(numbers, { d = 50, lastStep = numbers.at(-1) } = {}) {
  const steps = numbers.map((number) => ({
    number,
    k: number,
    abstention: { value: 0 },
    statements: BETAS.map((beta) => [0, 1, `step ${number} at ${beta}`]),
  }));
  return { steps, d, lastStep, beta: BETAS[0], betas: BETAS.map((value) => ({ value })) };
}

test("a moment's statement is that of its own step and β", () => {
  const { step, statement } = momentOf(scene([1, 2, 3]), { d: 2, beta: 0.1, step: 0 });
  assert.deepEqual([step.number, statement[2]], [2, "step 2 at 0.1"]);
});

test("a d beyond the last step gives the last step, unless the run was cut short", () => {
  assert.equal(momentOf(scene([1, 2, 3]), { d: 900, step: 0 }).step.number, 3);
  assert.equal(momentOf(scene([1, 2, 3], { d: 3, lastStep: null }), { d: 4, step: 0 }), null);
});

test("no nearby step or β stands in for one that is not held", () => {
  assert.equal(momentOf(scene([1, 5]), { d: 3, step: 0 }), null);
  assert.equal(momentOf(scene([1, 5]), { beta: 0.05, step: 0 }), null);
});

test("pictures move together or not at all", () => {
  const both = [scene([1, 2, 3]), scene([1, 3])];
  assert.equal(momentsOf(both, { d: 2, step: 0 }), null);
  assert.deepEqual(replayStops(both, { step: 0 }), [1, 3]);
});

test("a replay never goes beyond d", () => {
  const moment = momentOf(scene([1, 2, 3]), { d: 2, step: 3 });
  assert.deepEqual([moment.step.number, moment.replaying], [2, false]);
});

test("rings are the start of the shared order, and the step's own", () => {
  assert.deepEqual(ringedAt({ ringOrder: [7, 8, 9] }, { ringedFirst: 2, ringedAlso: [4] }), [7, 8, 4]);
});

test("hand-placed points get no risk", () => {
  const moment = momentOf({ ...scene([1]), illustrative: true }, { step: 0 });
  assert.equal(summaryOf(moment), "k = 1 · illustrative interval step 1 at 0.01");
});

test("the bar's scale holds every share", () => {
  assert.deepEqual([[0.001], [0.1, 0.21], [1]].map(scaleFor), [0.002, 0.4, 1]);
});

const HOME = [-4, 4, 0, 4];
const frame = Frame.within(HOME, { left: 10, top: 0, width: 400, height: 400 }, true);

test("equal axes keep circles round, and the screen maps back to the plane", () => {
  assert.deepEqual([frame.area.width, frame.area.height], [400, 200]);
  assert.deepEqual(frame.toScreen([-4, 4]), [10, 0]);
  assert.deepEqual(frame.toPlace(frame.toScreen([1, 3])), [1, 3]);
});

test("zooming keeps the place under the pointer", () => {
  const spot = frame.toScreen([2, 1]);
  assert.deepEqual(new Frame(frame.moved(0.5, spot), frame.area).toPlace(spot), [2, 1]);
});

test("a view is kept inside its window, and within reason", () => {
  assert.deepEqual(keptInside([3, 5, -1, 1], HOME), [2, 4, 0, 2]);
  assert.equal(keptInside([-9, 9, 0, 1], HOME), null);
  assert.equal(isReasonable([0, 1e-9, 0, 1], HOME), false);
});

test("ticks are round numbers, or categories", () => {
  assert.deepEqual(ticks({ categories: [] }, -0.25, 0.35, 6).map(([, text]) => text), ["−0.2", "−0.1", "0", "0.1", "0.2", "0.3"]);
  assert.deepEqual(ticks({ categories: ["a", "b"] }, -0.5, 1.5, 9).map(([, text]) => text), ["a", "b"]);
});
