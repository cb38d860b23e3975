import { TOOLS } from "../../bots/tool-names.js";

import { atHandle } from "../../../lib/words.js";

/** @type {import("../types.js").Family} */
export const bots = {
  name: "Bots",
  sentences: {
    "access_token.created": ({ label, bot_id }, { who, bot }) =>
      `${who} made the access token “${label}” for ${bot(bot_id)}`,
    "access_token.revoked": (_, { who }) => `${who} revoked an access token`,
    "bot.tools_set": (_, { who, it }) => `${who} set the tools that ${it} offers`,
    "bot.tool_called": ({ tool, bot_id, status }, { who, bot }) =>
      `${who} ${status === "done" ? "used" : "asked to use"} “${TOOLS[tool].name}” of ${bot(bot_id)}`,
    "bot.registered": ({ handle }, { who }) => `${who} registered ${atHandle(handle)}`,
    "bot.custody_enabled": (_, { who, it }) => `${who} had the server keep a key for ${it}`,
    "bot.custody_disabled": (_, { who, it }) => `${who} had the server erase its key for ${it}`,
    "bot.profile_updated": (_, { who, it }) => `${who} changed the profile of ${it}`,
    "bot.emergency_stop": (_, { who, it }) => `${who} stopped ${it}`,
    "bot.resumed": (_, { who, it }) => `${who} resumed ${it}`,
    "bot.key_added": ({ kid }, { who, it }) => `${who} added the key “${kid}” to ${it}`,
    "bot.key_revoked": ({ kid }, { who, it }) => `${who} revoked the key “${kid}” of ${it}`,
    "bot.token_rotated": (_, { who, it }) => `${who} gave ${it} a new token`,
    "bot.webhook_set": ({ url }, { who, it }) => `${who} had the pushes of ${it} go to ${url}`,
    "bot.webhook_cleared": (_, { who, it }) => `${who} turned push off for ${it}`,
    "bot.webhook_tested": ({ status }, { who, it }) =>
      `${who} sent ${it} a test push, which ${status === "delivered" ? "arrived" : "did not arrive"}`,
    "bot.webhook_secret_rotated": (_, { who, it }) => `${who} replaced the push secret of ${it}`,
    "home.member_added": ({ handle }, { who }) => `${who} added ${atHandle(handle)} to a home`,
    "home.member_reactivated": (_, { who, it }) => `${who} put ${it} back in its home`,
    "home.member_revoked": (_, { who, it }) => `${who} took ${it} out of its home`,
    "signature.rejected": ({ reason }, { it }) =>
      `A signed call from ${it} was refused (${reason})`,
  },
};
