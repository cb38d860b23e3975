import { html } from "../../lib/preact.js";
import { useTodo } from "../../lib/todo.js";
import { Page } from "../../parts/page.js";
import { Async } from "../../parts/states.js";
import { Missed, RecentChats, WeeksRooms } from "./lately.js";
import { Queue } from "./queue.js";

const KEYS = {
  "J K": "choose a card",
  A: "approve",
  E: "edit",
  R: "reject",
  N: "note",
  X: "select",
};

const legend = html`
  <p class="key-legend row hint">
    ${Object.entries(KEYS).map(
      ([keys, does]) =>
        html`<span>${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)} ${does}</span>`,
    )}
  </p>
`;

export default function Approvals() {
  return html`
    <${Page} title="Approvals" intro=${legend} actions=${html`<a class="button quiet small" href="#/approvals">History</a>`}>
      <${Async} of=${useTodo()}>
        ${(/** @type {import("../../lib/todo.js").Todo} */ todo) => html`
          <${Queue} todo=${todo} />
          <${Missed} />
          <${RecentChats} />
          <${WeeksRooms} />
        `}
      <//>
    <//>
  `;
}
