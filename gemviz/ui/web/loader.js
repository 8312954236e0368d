// @ts-check
/* global FOLDERS */
// The one script that Streamlit runs, for every part. It loads the part's module, and says so if that fails.
// It is sent as text, after a line that defines FOLDERS, so it can have no static import.

const FAILURE_STYLE = `position: fixed; inset: 4rem 1rem auto; z-index: 1000200; max-width: 40rem; margin: auto;
  padding: 0.7rem 1rem; font: 1rem/1.4 system-ui, sans-serif; overflow-wrap: anywhere;
  color: #5c1a00; background: #fff1e0; border: 2px solid #e07b00; border-radius: 0.5rem`;

/** One message for the whole page, since some parts are out of sight. @param {unknown} cause */
function showFailure(cause) {
  if (document.querySelector(".gv-failure")) return;
  const message = Object.assign(document.createElement("div"), { className: "gv-failure", role: "alert" });
  const close = Object.assign(document.createElement("button"), { textContent: "Close", onclick: () => message.remove() });
  message.style.cssText = FAILURE_STYLE;
  close.style.cssText = "float: right; margin-left: 1rem; font: inherit; color: inherit; background: none; border: 1px solid";
  message.append(
    close,
    "Part of this page failed to load, so a picture or a control may be missing or out of date. ",
    `Reload the page to try again. (${cause})`,
  );
  document.body.append(message);
}

/** @param {{data: Uint8Array, parentElement: HTMLElement}} component */
export default function (component) {
  const { module, data } = JSON.parse(new TextDecoder().decode(component.data));
  window.gemvizFile ??= (folder, name) => new URL(`${FOLDERS[folder]}/${name}`, document.baseURI).href;
  window.gemvizStyle ??= new Promise((onload, reject) => {
    const onerror = () => reject(new Error("viewer.css did not arrive"));
    const link = { rel: "stylesheet", href: gemvizFile("viewer", "viewer.css"), onload, onerror };
    document.head.prepend(Object.assign(document.createElement("link"), link));
  });
  Promise.all([import(gemvizFile("web", `${module}.js`)), window.gemvizStyle])
    .then(([part]) => part.default({ ...component, data }))
    .catch((cause) => {
      if (component.parentElement.isConnected) showFailure(cause);
      throw cause;
    });
}
