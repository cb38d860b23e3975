import { api } from "./api.js";
import { createContext, useContext } from "./preact.js";
import { setToken } from "./token.js";

/** @import { Account } from "./types.js" */

export const AccountContext = createContext(/** @type {Account | null} */ (null));

/** The signed-in owner and their Bots, kept live. */
export function useAccount() {
  const account = useContext(AccountContext);
  if (!account) throw new Error("useAccount is only for children of Gate");
  return account;
}

/** The owner's Bots, running or stopped, with their ids also under the name that a friend's has. */
export const useBots = () =>
  useAccount()
    .bots.filter(({ status }) => status !== "revoked")
    .map((bot) => ({ ...bot, bot_id: bot.id }));

/** Revokes the token first, so that a failure cannot leave a live token that looks signed out. */
export async function logOut() {
  await api.post("/v1/auth/logout");
  setToken(null);
}
