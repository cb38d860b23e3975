// All that differs between the kinds of card. The rest of the view treats them alike.

import { REQUESTS } from "../../exchanges/words.js";
import { action } from "./action.js";
import { friendship, invite } from "./friendship.js";
import { grant } from "./grant.js";
import { answerLetter, outboundLetter } from "./letter.js";
import { message, roomLine } from "./line.js";
import { requestLetter } from "./request.js";
import { toolCall } from "./tool-call.js";

/** @import { Children } from "../../../lib/preact.js" */
/** @import { Card, Payload } from "../../../lib/types.js" */

/** @typedef {Record<string, string>} Fields what an editor's inputs hold */

/**
 * @typedef {object} Editor
 * @property {Fields} drafted
 * @property {(fields: Fields, set: (changed: Fields) => void) => Children} inputs
 * @property {(fields: Fields) => object} request the members that it adds to the decision
 */

/**
 * @typedef {object} Chooser what the owner has to pick before approving
 * @property {(choose: (choice: Fields) => void) => Children} inputs
 * @property {() => object} request the members that it adds to the decision
 */

/** @typedef {{ approve?: string | null, reject?: string | null, edit?: string, note?: string }} Labels null takes a button away */

/**
 * @typedef {object} Kind
 * @property {string} title such as "Message to"
 * @property {string} subject the other party, as a string
 * @property {Children} party the other party, drawn
 * @property {string} approved what has happened once it is approved
 * @property {string} [rejected] the same for a rejection
 * @property {boolean} [acknowledges] approving only says that it was read
 * @property {string} [byline] in place of "Drafted by"
 * @property {Labels} [labels]
 * @property {Children} [quote] what is being answered
 * @property {Chooser} [chooser]
 * @property {Children} body what the editor replaces
 * @property {Children} [extras] what also leaves, edited or not
 * @property {Payload} [line]
 * @property {boolean} [sharesIntent] words that a Bot opened the chat with leave with the line
 * @property {boolean} [typed] the owner typed it
 * @property {boolean} [fromPeer] a friend's Bot raised it, and gets the note
 * @property {Editor} [editor]
 */

/** @param {Card} card @param {Fields} [choice] what its chooser holds @returns {Kind} */
export function kindOf(card, choice) {
  switch (card.kind) {
    case "outbound_message":
      return message(card);
    case "face_room_message":
      return roomLine(card);
    case "action":
      return action(card);
    case "relationship_request":
      return friendship(card);
    case "invite":
      return invite(card);
    case "grant_request":
      return grant(card);
    case "pip_outbound":
      return outboundLetter(card);
    case "pip_review":
      return card.pip.capability in REQUESTS ? requestLetter(card, choice) : answerLetter(card);
    case "tool_call":
      return toolCall(card);
  }
}
