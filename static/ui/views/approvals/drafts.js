import { useShortcuts } from "../../lib/keys.js";
import { html } from "../../lib/preact.js";
import { useTodo } from "../../lib/todo.js";
import { ApprovalCard } from "./card.js";
import { holdsWork } from "./desk.js";
import { stepOnKey } from "./focus.js";
import { usePlaces } from "./places.js";

/** @import { Card } from "../../lib/types.js" */

/**
 * The waiting cards of one chat or room, to decide in place. One that is settled elsewhere turns into
 * a line above, so it stays only while it holds an edit or an error.
 * @param {{ belongs: (card: Card) => boolean }} props
 */
export function Drafts({ belongs }) {
  const cards = useTodo().data?.cards.filter(belongs) ?? [];
  const { places, remove } = usePlaces(
    cards.map((card) => ({ id: card.approval_id, card })),
    ({ card }) => holdsWork(card),
  );
  useShortcuts(stepOnKey);

  return places
    .filter(({ card, gone }) => !gone || holdsWork(card))
    .map(({ id, card, gone }) => {
      const leave = () => remove(id);
      return html`<${ApprovalCard} key=${id} inline card=${card} gone=${gone} onDecided=${leave} onDismiss=${leave} />`;
    });
}
