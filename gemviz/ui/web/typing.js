// @ts-check
// A box reports only when it is left, so a click on a button beside it would act on the old value,
// or be lost while the page is redrawn. Such a click waits until the page has taken the new value.

import { Outbox } from "./outbox.js";

const BOX = 'input:is([type="text"], [type="number"]):not([role="combobox"])';
const PART = '[data-testid="stElementContainer"]';
const PATIENCE_MS = 10_000;

/** The box whose entry the page has yet to answer, what it held before, and whether it has been left.
 * @type {{box: HTMLInputElement, before: string, leftAt: number | null} | null} */
let typed = null;
let valueAtFocus = "";

/** Call it whenever a run of the page has ended. */
export function noteRun() {
  if (typed?.leftAt && performance.now() - typed.leftAt > 30) typed = null;
}

/** @param {Event} event */
const boxOf = ({ target }) => (target instanceof HTMLInputElement && target.matches(BOX) ? target : null);

/** The button whose click must wait. @param {Event} event */
function heldButton({ target, isTrusted }) {
  if (typed?.leftAt && performance.now() - typed.leftAt > PATIENCE_MS) typed = null;
  const button = target instanceof Element ? target.closest("button, a[href]") : null;
  const waits = isTrusted && typed && typed.box.value !== typed.before && !button?.closest(PART)?.contains(typed.box);
  return waits && button instanceof HTMLElement ? button : null;
}

/** @param {Event} event */
function leave(event) {
  if (!typed || boxOf(event) !== typed.box) return;
  typed.leftAt = performance.now();
  valueAtFocus = typed.box.value;
  if (typed.box.value === typed.before) typed = null;
}

/** @param {HTMLElement} button @param {HTMLInputElement} box */
async function clickWhenAnswered(button, box) {
  const [label, deadline] = [button.textContent, performance.now() + PATIENCE_MS];
  box.blur();
  const isBusy = () => typed || !Outbox.idle || document.querySelector('[data-without-page="true"]');
  // Twice, since the page's last parts are drawn just after it falls idle.
  for (let idle = 0; idle < 2 && performance.now() < deadline; idle = isBusy() ? 0 : idle + 1) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (!box.validity.valid) {
      typed = null;
      return box.reportValidity();
    }
  }
  typed = null;
  const again = button.isConnected ? button : [...document.querySelectorAll("button")].find((each) => each.textContent === label);
  again?.click();
}

/** @template {keyof WindowEventMap} Type @param {Type} type @param {(event: WindowEventMap[Type]) => unknown} handle */
const on = (type, handle) => addEventListener(type, handle, { capture: true });

on("focusin", (event) => (valueAtFocus = boxOf(event)?.value ?? ""));
on("input", (event) => {
  const box = boxOf(event);
  if (box) typed = { box, before: valueAtFocus, leftAt: null };
});
on("keydown", (event) => ["Enter", "ArrowUp", "ArrowDown"].includes(event.key) && leave(event));
on("focusout", leave);
// The box keeps the focus until the click is whole, so that nothing moves under the pointer.
for (const type of /** @type {const} */ (["pointerdown", "mousedown"])) {
  on(type, (event) => heldButton(event) && (event.preventDefault(), event.stopPropagation()));
}
on("click", (event) => {
  const button = heldButton(event);
  if (!button || !typed) return;
  event.preventDefault();
  event.stopPropagation();
  clickWhenAnswered(button, typed.box);
});
