import { url } from "../../lib/url.js";
import { sendTyped } from "../approvals/typed.js";

/** @param {{ from_bot_id: string, to: string, text: string, conversation_id?: string, room_id?: string | null, idempotency_key?: string }} line */
export const sendToFriend = (line) => sendTyped(url`/v1/homes/${line.from_bot_id}/send`, line);
