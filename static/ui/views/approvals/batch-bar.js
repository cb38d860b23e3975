import { useAction } from "../../lib/action.js";
import { holdCards } from "../../lib/hold.js";
import { useShortcuts } from "../../lib/keys.js";
import { html, useLayoutEffect } from "../../lib/preact.js";
import { count } from "../../lib/words.js";
import { Button } from "../../parts/button.js";
import { toast } from "../../parts/toast.js";
import { decide, isClean } from "./desk.js";
import { useSettling } from "./watch.js";

/** @import { Card } from "../../lib/types.js" */

/**
 * Decides the selected cards one by one, oldest first, so that a chat's lines leave in order. It stops
 * at the first that fails, since those after it may depend on it.
 * @param {Card[]} cards
 * @param {boolean} approve
 */
async function decideAll(cards, approve) {
  const decided = [];
  for (const card of cards) {
    if (!isClean(card) || !(await decide(card, approve))) break;
    decided.push(card);
  }
  const verb = approve ? "Approved" : "Rejected";
  if (decided.length === cards.length) toast(`${verb} ${count(cards.length, "card")}`);
  else
    toast(
      `${verb} ${decided.length} of ${cards.length}. The next card says what went wrong.`,
      "danger",
    );
  return decided;
}

/**
 * @param {object} props
 * @param {Card[]} props.cards those that are selected
 * @param {() => void} props.onSelectSeen
 * @param {() => void} props.onClear
 * @param {(decided: Card[]) => void} props.onDecided
 */
export function BatchBar({ cards, onSelectSeen, onClear, onDecided }) {
  const { run, busy } = useAction(async (/** @type {boolean} */ approve) =>
    onDecided(await decideAll(cards, approve)),
  );
  const held = useSettling().settling || busy;
  // When the bar goes, it uncovers the buttons of a card.
  useLayoutEffect(() => holdCards, []);

  useShortcuts((key, { shiftKey }) => {
    if (key === "escape") onClear();
    else if (shiftKey && key === "x") onSelectSeen();
    else if (shiftKey && key === "a" && !held) run(true);
  });

  return html`
    <div class="batch-bar row between" role="group" aria-label="Selected cards">
      <div class="row tight">
        <${Button} kind="quiet" icon="close" aria-label="Clear the selection" small onClick=${onClear} />
        <${Button} kind="quiet" small aria-keyshortcuts="Shift+X" onClick=${onSelectSeen}>Add all seen<//>
      </div>
      <div class="row">
        <${Button} small busy=${held} onClick=${() => run(false)}>Reject ${cards.length}<//>
        <${Button} small kind="primary" aria-keyshortcuts="Shift+A" busy=${held} onClick=${() => run(true)}>
          Approve ${cards.length}
        <//>
      </div>
    </div>
  `;
}
