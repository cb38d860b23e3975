// Everything that waits for the owner, oldest first.

import { useShortcuts } from "../../lib/keys.js";
import { html, useRef, useState } from "../../lib/preact.js";
import { Empty } from "../../parts/states.js";
import { BatchBar } from "./batch-bar.js";
import { ApprovalCard } from "./card.js";
import { holdsWork, isClean } from "./desk.js";
import { stepOnKey } from "./focus.js";
import { FriendRequest } from "./friend-request.js";
import { usePlaces } from "./places.js";

/** @import { Card, Relationship } from "../../lib/types.js" */
/** @typedef {{ id: string, since: string, card?: Card, request?: Relationship }} Item */

const MOST_SHOWN = 50;

/** @param {import("../../lib/todo.js").Todo} todo @returns {Item[]} */
const itemsOf = ({ cards, requests }) =>
  [
    ...cards.map((card) => ({ id: card.approval_id, since: card.created_at, card })),
    ...requests.map((request) => ({
      id: request.relationship_id,
      since: request.created_at,
      request,
    })),
  ].sort((a, b) => a.since.localeCompare(b.since));

/** @param {{ todo: import("../../lib/todo.js").Todo }} props */
export function Queue({ todo }) {
  const { places, remove, tidy } = usePlaces(
    itemsOf(todo),
    ({ card }) => card !== undefined && holdsWork(card),
  );
  const [selected, setSelected] = useState(/** @type {string[]} */ ([]));
  const seen = useRef(/** @type {Set<string>} */ (new Set())).current;
  useShortcuts(stepOnKey);

  /** @param {string} id @param {boolean} on */
  const select = (id, on) =>
    setSelected((ids) => (on ? [...ids, id] : ids.filter((it) => it !== id)));

  /** The owner expects the page to move now, so it is the time to tidy. @param {...string} ids */
  function decided(...ids) {
    remove(...ids);
    tidy();
  }

  const clean = () =>
    places.flatMap(({ card, gone }) => (card && !gone && isClean(card) ? card : []));
  const batch = clean().filter(({ approval_id }) => selected.includes(approval_id));
  const selectSeen = () =>
    setSelected(
      clean()
        .map(({ approval_id }) => approval_id)
        .filter((id) => seen.has(id) || selected.includes(id)),
    );

  if (places.length === 0) {
    return html`
      <${Empty} icon="approvals" title="Nothing waits for you">
        <p>Whatever your Bot wants to send shows here first, as soon as it is drafted.</p>
      <//>
    `;
  }
  return html`
    <div class="queue stack">
      ${places.slice(0, MOST_SHOWN).map(({ id, card, request, gone }) => {
        const shared = { key: id, gone, onDecided: () => decided(id), onDismiss: () => remove(id) };
        if (request) return html`<${FriendRequest} ...${shared} request=${request} />`;
        const selection = { selected: selected.includes(id), onChange: select.bind(null, id) };
        return html`<${ApprovalCard} ...${shared} card=${card} selection=${selection} onSeen=${() => seen.add(id)} />`;
      })}
      ${
        places.length > MOST_SHOWN &&
        html`<p key="more" class="hint">${places.length - MOST_SHOWN} more will show as you decide these.</p>`
      }
      ${
        batch.length > 0 &&
        html`
        <${BatchBar}
          key="batch"
          cards=${batch}
          onSelectSeen=${selectSeen}
          onClear=${() => setSelected([])}
          onDecided=${(/** @type {Card[]} */ cards) => decided(...cards.map(({ approval_id }) => approval_id))}
        />
      `
      }
    </div>
  `;
}
