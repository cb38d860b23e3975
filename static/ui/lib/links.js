// Invite and room links, as people paste them.

const LINK = /(?<host>[\w.:[\]-]*)\/(?<kind>[ir])\/(?<home>[^\s/]+\/(?=[\w-]))?(?<secret>[\w-]+)/;
const BARE = /^[\w-]+$/;

/**
 * The code or ticket in `text`: a bare one, a link, or a message that holds a link.
 * @param {string} text
 * @param {"i" | "r"} wanted an invite or a room
 * @throws a sentence, for what this server must not be asked about
 */
export function secretIn(text, wanted) {
  if (BARE.test(text.trim())) return text.trim();
  const { host, kind, home, secret } = LINK.exec(text)?.groups ?? {};
  if (!secret) throw new Error("That does not look like a link. Paste all of it.");
  if (host && host.toLowerCase() !== location.host) {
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
