import js from "@eslint/js";
import globals from "globals";

// Plain scripts without types. Every other one is linted, and checked by tsc.
const UNCHECKED = ["chart", "dom", "outbox", "plotting", "preload", "slider", "table"];

const TOP_LEVEL_AWAIT = {
  selector: "AwaitExpression:not(:function AwaitExpression)",
  message: "Safari fails when a module with a top-level await is imported twice at once (WebKit bug 242740).",
};

export default [
  { ignores: [".venv/", ...UNCHECKED.map((name) => `gemviz/ui/web/${name}.js`)] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, gemvizFile: "readonly" } } },
  { rules: { "no-restricted-syntax": ["error", TOP_LEVEL_AWAIT] } },
];
