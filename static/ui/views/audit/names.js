// A record holds only ids. These are the names that the owner's own lists give them.

import { api } from "../../lib/api.js";
import { useLoad } from "../../lib/data.js";
import { useAccount } from "../../lib/session.js";
import { atHandle } from "../../lib/words.js";

/** @import { Account, Chat, Relationship } from "../../lib/types.js" */

/**
 * @typedef {object} Lists
 * @property {Relationship[]} relationships
 * @property {Chat[]} conversations
 * @property {{ room_id: string, name: string | null }[]} rooms
 */

/** @type {Lists} */
const NONE = { relationships: [], conversations: [], rooms: [] };

/** @returns {Promise<Lists>} */
async function loadLists() {
  const paths = ["/v1/relationships", "/v1/conversations", "/v1/face-rooms"];
  return Object.assign({ ...NONE }, ...(await Promise.all(paths.map((path) => api.get(path)))));
}

/** @param {Account} account @param {Lists} lists @returns {import("./types.js").Names} */
function namesOf({ owner_id, bots }, { relationships, conversations, rooms }) {
  const handles = new Map(bots.map(({ id, handle }) => [id, atHandle(handle)]));
  /** @type {Map<string | null | undefined, string>} */
  const places = new Map();
  for (const { relationship_id, peer } of relationships) {
    handles.set(peer.bot_id, peer.handle);
    places.set(relationship_id, `With ${peer.handle}`);
  }
  for (const { conversation_id, initiator, peer } of conversations) {
    for (const { bot_id, handle } of [initiator, peer]) handles.set(bot_id, handle);
    places.set(conversation_id, `Chat of ${initiator.handle} and ${peer.handle}`);
  }
  for (const { room_id, name } of rooms) if (name) places.set(room_id, `In “${name}”`);

  /** @param {string | null} id */
  const bot = (id) => handles.get(id ?? "") ?? "another Bot";

  /** In lower case, since a sentence may not begin with it. @param {string} actor */
  function actor(actor) {
    const [kind, id] = actor.split(/[:(]/);
    if (kind === "bot") return bot(id);
    if (kind === "policy") return id === "auto_approve" ? "auto-approve" : "your seat in a room";
    if (kind === "visitor") return "an outside caller";
    if (kind === "operator") return "the operator";
    if (kind !== "owner") return "the server";
    if (actor.includes("(invite:"))
      return id === owner_id ? "your invite" : "another person's invite";
    if (id !== owner_id) return "another person";
    return actor.endsWith(":mcp") ? "your assistant" : "you";
  }

  return {
    actor,
    bot,
    place: ({ subject, data }) =>
      [subject, data.conversation_id, data.room_id, data.relationship_id]
        .map((id) => places.get(id))
        .find(Boolean),
  };
}

/** The log is still readable while the lists load, or if they fail to. */
export const useNames = () => namesOf(useAccount(), useLoad("names", loadLists).data ?? NONE);
