// Paths are from the root of the repository.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/.node/", "**/.venv/"] },
  js.configs.recommended,
  { ignores: ["static/**"], languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ["static/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Set values only as text.",
        })),
      ],
    },
  },
];
