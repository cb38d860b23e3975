import { useAccount } from "../../lib/session.js";

/** The owner's Bots, running or stopped, with their ids also under the name that a friend's has. */
export const useBots = () =>
  useAccount()
    .bots.filter(({ status }) => status !== "revoked")
    .map((bot) => ({ ...bot, bot_id: bot.id }));
