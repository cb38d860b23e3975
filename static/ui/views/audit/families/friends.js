import { capabilityName } from "../../../lib/capabilities.js";

/** @param {import("../types.js").Data} data */
const permission = ({ capability }) =>
  capability ? `the permission “${capabilityName(capability)}”` : "access";

/** @type {import("../types.js").Family} */
export const friends = {
  name: "Friends",
  sentences: {
    "invite.created": ({ status }, { who }) =>
      `${who} ${status === "pending_owner" ? "drafted" : "made"} an invite`,
    "invite.revoked": (_, { who }) => `${who} withdrew an invite`,
    "invite.joined": (_, { who }) => `${who} joined an invite`,
    "relationship.requested": ({ from, to }, { who, bot }) =>
      `${who} asked for ${bot(from)} and ${bot(to)} to be friends`,
    "relationship.accepted": (_, { who }) => `${who} accepted a friend request`,
    "relationship.declined": (_, { who }) => `${who} declined a friend request`,
    "relationship.expired": () => "A friend request lapsed",
    "relationship.revoked": (_, { who }) => `${who} ended a friendship or request`,
    "relationship.paused": (_, { who }) => `${who} paused a friendship`,
    "relationship.resumed": (_, { who }) => `${who} resumed a friendship`,
    "relationship.joined_remotely": ({ server }, { who }) =>
      `${who} joined an invite between this server and ${server}`,
    "relationship.blocked": (_, { who }) => `${who} blocked someone`,
    "relationship.unblocked": (_, { who }) => `${who} lifted a block`,
    "relationship.settings_updated": ({ auto_approve_chat }, { who }) =>
      `${who} turned auto-approve ${auto_approve_chat ? "on" : "off"} for a friend`,
    "grant.created": (data, { who, bot }) =>
      data.granted_bot
        ? `${who} shared ${bot(data.granted_bot)} with ${bot(data.grantee_bot)}`
        : `${who} gave ${bot(data.grantee_bot)} ${permission(data)}${data.reply_only ? ", for replies only" : ""}`,
    "grant.revoked": (data, { who, bot }) =>
      `${who} took ${permission(data)} away from ${bot(data.grantee_bot)}`,
    "grant.declined": ({ granted_bot }, { who, bot }) =>
      `${who} gave up access to ${bot(granted_bot ?? null)}`,
    "grant.requested": (data, { who }) => `${who} asked for ${permission(data)}`,
    "grant.expired": (data, { bot }) => `${permission(data)} ran out for ${bot(data.grantee_bot)}`,
  },
};
