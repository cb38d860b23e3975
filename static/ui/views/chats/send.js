import { api } from "../../lib/api.js";
import { url } from "../../lib/url.js";

/**
 * Submits a line that the owner typed. Like a Bot's, it waits on a card unless it is auto-approved.
 * @param {{ from_bot_id: string, to: string, text: string, conversation_id?: string, room_id?: string | null, idempotency_key?: string }} line
 * @returns {Promise<{ conversation_id: string }>}
 */
export const sendTyped = (line) =>
  api.post(url`/v1/homes/${line.from_bot_id}/send`, { ...line, typed_by_owner: true });
