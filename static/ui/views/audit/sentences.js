// Audit records as sentences, in families to filter by.

import { account } from "./families/account.js";
import { approvals } from "./families/approvals.js";
import { bots } from "./families/bots.js";
import { calendar } from "./families/calendar.js";
import { chats } from "./families/chats.js";
import { exchanges } from "./families/exchanges.js";
import { friends } from "./families/friends.js";
import { memories } from "./families/memories.js";
import { rooms } from "./families/rooms.js";
import { plain } from "./families/words.js";

/** @import { AuditRecord, Names } from "./types.js" */

export const FAMILIES = [
  approvals,
  chats,
  friends,
  exchanges,
  rooms,
  calendar,
  memories,
  bots,
  account,
];

/** @param {string} action */
export const familyOf = (action) => FAMILIES.find(({ sentences }) => action in sentences);

/** It may hold a peer's text, such as a file's name. @param {AuditRecord} record @param {Names} names */
export function sentence({ action, actor, subject, data }, names) {
  const who = names.actor(actor);
  const words = { who, it: names.bot(subject), bot: names.bot };
  const text = familyOf(action)?.sentences[action](data, words) ?? `${who}: ${plain(action)}`;
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
