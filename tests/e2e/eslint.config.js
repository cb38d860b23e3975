// Paths are from the root of the repository.

import js from "@eslint/js";
import globals from "globals";

const message = "Set values only as text.";

export default [
  { ignores: ["**/.venv/", "static/vendor/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: ["static/**"], languageOptions: { globals: globals.nodeBuiltin } },
  // These tests hand functions to the browser to run.
  { files: ["tests/e2e/node/console/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["static/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message,
        })),
      ],
      "no-restricted-syntax": [
        "error",
        ...[
          "Identifier[name='dangerouslySetInnerHTML']",
          "Literal[value='dangerouslySetInnerHTML']",
          "TemplateElement[value.raw=/innerHTML|outerHTML/i]",
        ].map((selector) => ({ selector, message })),
      ],
    },
  },
];
