import { html } from "../../lib/preact.js";
import { atHandle } from "../../lib/words.js";
import { Notice } from "../../parts/states.js";

/** Stands in for what a stopped Bot cannot do. @param {{ handle: string }} props */
export const Stopped = ({ handle }) => html`
  <${Notice} tone="warn">${atHandle(handle)} is stopped, so it sends and receives nothing. <a href="#/bots">Resume it under Bots</a><//>
`;
