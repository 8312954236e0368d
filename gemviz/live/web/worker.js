// Starts Python, off the page's thread, and passes messages to its Session.

/** @typedef {{challenges: object, lock: object, sizes: Record<string, number>, version: string, kept: object}} Setup */

/** @param {unknown} error */
const fail = (error) => postMessage({ failure: String(error).trim().split("\n").at(-1) });

/** @param {Setup} setup @returns {Promise<(events: string) => string>} */
async function start({ challenges, lock, sizes, version, kept }) {
  if (typeof WebAssembly !== "object") throw new Error("This browser has WebAssembly turned off.");
  const address = (/** @type {string} */ name) => new URL(`${name}?${version}`, import.meta.url).href;
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let received = 0;
  const [wasm, python, packages] = ["pyodide.asm.bin", "python.bin", "packages.bin"].map(async (name) => {
    const response = await fetch(address(name));
    if (!response.ok || !response.body) throw new Error(`runtime/${name} is missing.`);
    const counting = new TransformStream({
      transform(chunk, next) {
        const before = Math.floor((100 * received) / total);
        received += chunk.length;
        if (Math.floor((100 * received) / total) > before) postMessage({ loaded: received / total });
        next.enqueue(chunk);
      },
    });
    const body = response.body.pipeThrough(counting).pipeThrough(new DecompressionStream("gzip"));
    return new Response(body, { headers: { "Content-Type": name.includes("asm") ? "application/wasm" : "" } });
  });
  const unpacked = packages.then((response) => response.arrayBuffer());
  // Pyodide asks for these two by name. It only logs a failure to get or compile them, and then hangs.
  globalThis.fetch = (url) => (String(url).endsWith(".wasm") ? wasm : python);
  console.warn = (warning) => warning instanceof Error && fail(warning);
  console.error = (...parts) => parts.some((part) => part instanceof Error) && fail(parts.at(-1));
  const [{ loadPyodide }, asm] = await Promise.all([import(address("pyodide.js")), import(address("pyodide.asm.js")), wasm, python]);
  const indexURL = new URL(".", import.meta.url).href;
  const pyodide = await loadPyodide({ indexURL, lockFileContents: lock, createPyodideModule: asm.default });
  pyodide.unpackArchive(await unpacked, "tar");
  const open = pyodide.runPython(`
import json
from gemviz.live.session import Session
lambda arguments: Session(*json.loads(arguments)).reply`);
  return open(JSON.stringify([challenges, kept]));
}

/** @type {ReturnType<typeof start>} */
let session;

addEventListener("unhandledrejection", (event) => {
  event.preventDefault(); // The page says what went wrong.
  fail(event.reason);
});
addEventListener("message", ({ data }) => {
  if (typeof data !== "string") (session = start(data)).catch(fail);
  else session.then((reply) => postMessage({ reply: reply(data) })).catch(fail);
});
