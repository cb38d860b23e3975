import { html } from "../../lib/preact.js";
import { Page } from "../../parts/page.js";

export default function Approvals() {
  return html`<${Page} title="Approvals" />`;
}
