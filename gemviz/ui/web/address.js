// @ts-check
// Keeps the address bar on the link to what the page shows. A change of setting replaces the
// entry in the history; a change of page or of step adds one.

import { element, mounted } from "./dom.js";
import { noteRun } from "./typing.js";
import { shareTheme } from "./theme.js";

/**
 * @typedef {object} Shown What the server has drawn.
 * @property {string} query
 * @property {string} step
 * @property {string} route
 * @property {string[]} routes The first is the page at the root.
 * @property {string} visit
 * @property {number | null} followed The id of the last address that it was asked to follow.
 * @property {Record<string, string[]>} kept What this tab is to keep through a reload or a lost visit.
 * @property {boolean} restored Whether it has been sent what the tab kept of an earlier visit.
 */

/** @type {{query: string, path: string, id: number, expired: boolean, sent: boolean} | null} */
let wanted = null;
/** @type {Address | null} */
let current = null;
/** @type {string | null} */
let visit = null;

/** What the tab kept of an earlier visit, until the server has it. @type {object | null} */
let unrestored = null;

/** A frame may be denied its storage, and storage may be full. The link then has to do. @template T
 * @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

/** The address that was last written. Streamlit puts an older one back when a visit is lost. */
let written = "";

/** @param {boolean} expired */
function wantAddress(expired) {
  const last = new URL(written, location.href);
  const { search } = expired && last.pathname === location.pathname ? last : location;
  wanted = { query: search.slice(1), path: location.pathname, id: Date.now(), expired, sent: false };
}

class Address {
  root = element("span", { class: "gv-address" });
  /** @type {(event: object) => void} */
  send = () => {};
  /** @type {Shown | null} */
  shown = null;

  /** @param {Shown} shown */
  update(shown) {
    this.shown = shown;
    current = this;
    // A new visit starts from the first link of the old one, not from its last address.
    if (visit !== null && visit !== shown.visit) wantAddress(true);
    if (visit === null) shareTheme(shown.routes);
    if (visit !== shown.visit) unrestored = withStorage((storage) => JSON.parse(storage.gemviz ?? "null"));
    if (shown.restored) unrestored = null;
    if (!unrestored && Object.keys(shown.kept).length) withStorage((storage) => (storage.gemviz = JSON.stringify(shown.kept)));
    visit = shown.visit;
    noteRun();
    this.agree();
  }

  agree() {
    if (!this.shown || !this.root.isConnected) return;
    const { query, step, route, routes, followed } = this.shown;
    const last = location.pathname.split("/").at(-1) ?? "";
    if (route !== (routes.includes(last) ? last : routes[0])) return;
    if (wanted && wanted.path === location.pathname && wanted.id !== followed) {
      if (wanted.expired || wanted.sent || wanted.query !== query) {
        if (!wanted.sent) this.send({ ...wanted, kept: unrestored });
        wanted.sent = true;
        return;
      }
    }
    wanted = null;
    // Until then the address may hold the only word of what is kept.
    if (unrestored) return this.send({ kept: unrestored });
    const embedding = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith("embed"));
    const search = [query, String(new URLSearchParams(embedding))].filter(Boolean).join("&");
    const url = location.pathname + (search && `?${search}`);
    written = url;
    if ((history.state?.step ?? step) === step) history.replaceState({ step }, "", url);
    else history.pushState({ step }, "", url);
  }
}

addEventListener("popstate", () => {
  wantAddress(false);
  current?.agree();
});

export default mounted(Address);
