// Runs pack.py in Pyodide, since bytecode must be compiled by the Python that will run it.

import { readFileSync } from "node:fs";
import process from "node:process";

const loader = "./pyodide.mjs";
import(loader).then(async ({ loadPyodide }) => {
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/build", process.cwd());
  pyodide.runPython(readFileSync("pack.py", "utf8"));
}).catch((error) => {
  console.error(String(error));
  process.exit(1);
});
