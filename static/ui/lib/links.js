// Invite and room links, as people paste them.

import { api } from "./api.js";
import { useLoad } from "./data.js";
import { url } from "./url.js";

const LINK = /(?<host>[\w.:[\]-]*)\/(?<kind>[ir])\/(?<home>[^\s/]+\/(?=[\w-]))?(?<secret>[\w-]+)/;
const BARE = /^[\w-]+$/;

/** The server's links may bear another name than the one that this browser reaches it by. @param {string} host */
async function isThisServer(host) {
  if (host === location.host) return true;
  /** @type {{ base_url: string }} */
  const { base_url } = await api.get("/v1/platform");
  return host === new URL(base_url).host;
}

/**
 * The invite in `text`, if its link is another server's. Only this server can tell whether it knows that one.
 * @param {string} text
 */
export async function foreignInviteIn(text) {
  const { host, kind, secret } = LINK.exec(text)?.groups ?? {};
  if (!host || kind !== "i" || (await isThisServer(host.toLowerCase()))) return null;
  const scheme = text.toLowerCase().includes(`http://${host.toLowerCase()}`) ? "http" : "https";
  return { host, code: secret, link: `${scheme}://${host}/i/${secret}` };
}

/**
 * The code or ticket in `text`: a bare one, a link, or a message that holds a link.
 * @param {string} text
 * @param {"i" | "r"} wanted an invite or a room
 * @throws a sentence, for what this server must not be asked about
 */
export async function secretIn(text, wanted) {
  if (BARE.test(text.trim())) return text.trim();
  const { host, kind, home, secret } = LINK.exec(text)?.groups ?? {};
  if (!secret) throw new Error("That does not look like a link. Paste all of it.");
  if (host && !(await isThisServer(host.toLowerCase()))) {
    throw new Error(`That link is for another server, ${host}. Open it there.`);
  }
  if (home) throw new Error("That room lives in someone's app. Paste the link into your own app.");
  if (kind === wanted) return secret;
  throw new Error(
    kind === "r"
      ? "That link is to a room. Paste it under Rooms."
      : "That link is an invite to be friends. Paste it under Invites.",
  );
}

const PREVIEWS = { i: "/v1/invites", r: "/v1/face-rooms/invites" };

/**
 * What a link leads to. A miss spends a budget, so it is not asked about again at every change.
 * @template T
 * @param {string} link
 * @param {"i" | "r"} kind
 * @returns {import("./data.js").Loaded<T>}
 */
export function usePreview(link, kind) {
  /** @returns {Promise<T>} */
  const load = async () => api.get(PREVIEWS[kind] + url`/${await secretIn(link, kind)}`);
  return useLoad(link, load, { live: false });
}
