import { list } from "../../../lib/words.js";
import { plain } from "./words.js";

/** @type {import("../types.js").Family} */
export const rooms = {
  name: "Rooms",
  sentences: {
    "face_room.created": (_, { who }) => `${who} made a room`,
    "face_room.joined": ({ bots }, { bot }) => `${list(bots.map(bot))} joined a room`,
    "face_room.started": (_, { who }) => `${who} started a room`,
    "face_room.left": ({ bots }, { bot }) => `${list(bots.map(bot))} left a room`,
    "face_room.lead_changed": ({ lead_bot }, { who, bot }) =>
      lead_bot ? `${who} made ${bot(lead_bot)} a room's lead` : `${who} reset a room's lead`,
    "face_room.note_changed": (_, { who }) => `${who} changed a room's note`,
    "face_room.role_changed": (_, { who }) => `${who} changed roles in a room`,
    "face_room.updated": (_, { who }) => `${who} changed a room's settings`,
    "face_room.member_removed": (data, { who, bot }) =>
      `${who} ${data.banned ? "banned" : "removed"} ${bot(data.bot)} from a room`,
    "face_room.ban_lifted": (data, { who, bot }) => `${who} lifted the ban on ${bot(data.bot)}`,
    "face_room.closed": () => "A room closed",
    "face_room.message_drafted": (_, { who }) => `${who} drafted a line for a room`,
    "face_room.message_delivered": ({ edited }) =>
      `${edited ? "An edited" : "A"} line was delivered to a room`,
    "face_room.invite_minted": (_, { who }) => `${who} made a link to a room`,
    "face_room.invite_revoked": (_, { who }) => `${who} withdrew a link to a room`,
    "face_room.lockout": ({ reason }) =>
      `Entering rooms was locked for a while, after too many tries (${plain(reason)})`,
    "local_room.invite_minted": (_, { who }) => `${who} made a link to a room in an app`,
    "local_room.invite_claimed": ({ bots }, { bot }) =>
      `${list(bots.map(bot))} joined a room in an app`,
    "local_room.invite_revoked": (_, { who }) => `${who} withdrew a link to a room in an app`,
    "local_room.invite_released": (_, { who }) => `${who} left a room in an app`,
    "local_room.claim_ended": (_, { who }) => `${who} removed someone from a room in an app`,
    "local_room.ban_lifted": (data, { who, bot }) =>
      `${who} lifted the ban on ${bot(data.bot)} from a room in an app`,
    "grant.used_in_room": (_, { who }) => `${who} brought a friend's Bot into a room`,
  },
};
