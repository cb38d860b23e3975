import { html } from "../../lib/preact.js";

/** @import { Children } from "../../lib/preact.js" */

/** @param {{ name: string, state: string, urgent?: boolean, children?: Children }} props */
export const Setting = ({ name, state, urgent, children }) => html`
  <li>
    <div class="row" role="group" aria-label=${name}>
      <span class="grow">${name}<span class="hint ${urgent ? "soon" : ""}">${state}</span></span>
      ${children}
    </div>
  </li>
`;
