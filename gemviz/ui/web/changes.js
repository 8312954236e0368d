// @ts-check
// Of two messages that follow closely, Streamlit may drop the first and deliver the second twice.
// So edits and undos are numbered, and go with every message until the server has confirmed them.

/** @import {Edit} from "../../plotting/web/types.js" */
/** @typedef {{history: string, number: number}} Receipt the last change that a sample's history has had */
/** @typedef {{edit: Edit} | {undo: true}} Change */

export class Changes {
  /** @type {(Receipt & Change)[]} */
  unconfirmed = [];
  #history = "";
  #number = 0;

  /** @param {Change} change */
  add(change) {
    this.unconfirmed.push({ ...change, history: this.#history, number: ++this.#number });
  }

  /** @param {Receipt | null} receipt of the sample now on show, if it can be edited */
  confirm(receipt) {
    const { history, number } = receipt ?? { history: "", number: 0 };
    this.unconfirmed = this.unconfirmed.filter((change) => change.history === history && change.number > number);
    this.#history = history;
    this.#number = Math.max(this.#number, number);
  }
}
