// The view library, behind one import.

import htm from "../../vendor/htm.js";
import { h } from "../../vendor/preact.js";

export { createContext, render } from "../../vendor/preact.js";
export * from "../../vendor/preact-hooks.js";

/** @typedef {import("../../vendor/preact.js").ComponentChildren} Children */

export const html = htm.bind(h);
