// What can be told of a room from its outline.

import { formatDateTime } from "../../lib/time.js";
import { url } from "../../lib/url.js";

/** @import { Outline, Room } from "./types.js" */

/** @param {{ room_id: string }} room */
export const pathOf = ({ room_id }) => url`/v1/face-rooms/${room_id}`;

/** @param {{ room_id: string }} room */
export const hashOf = ({ room_id }) => url`#/rooms/${room_id}`;

/** A room that was made by digits has no name until its lead gives it one. @param {Outline} room */
export const nameOf = ({ name, started_at }) =>
  name ?? (started_at ? `Room of ${formatDateTime(started_at)}` : "New room");

/** A guest that the owner brought is not theirs. @param {Outline} room @param {{ bot_id: string }} bot */
export const isMine = (room, { bot_id }) => room.my_bots.some((own) => own.bot_id === bot_id);

/** @param {Room} room */
export const leads = (room) =>
  room.my_bots.some(({ handle }) => handle === room.effective_lead_bot_handle);
