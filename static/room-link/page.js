// Shows which room the link in the address bar leads to. It never joins, and sets values only as text.

"use strict";

/**
 * @typedef {{ handle: string, display_name: string, owner_name: string }} Badge
 * @typedef {{ name: string | null, lead: Badge | null, expires_at: string | null }} Preview
 * @typedef {Preview & { status: string, member_count: number, max_members: number }} FacePreview
 * @typedef {Preview & { inviter: { handle: string } }} LocalPreview
 * @typedef {[term: string, value: string | null]} Fact
 */

const DEADLINE_MS = 15_000;
const UNREACHABLE = "The server could not be reached. Check your connection and reload this page.";
const UNEXPECTED = "The server could not check this link. Try again in a moment.";
const UNKNOWN = "This link is not valid. Check that you copied all of it.";
const REFUSALS = new Map([
  ["invite_not_found", UNKNOWN],
  ["expired", "This link has expired or is used up. Ask for a new one."],
  ["revoked", "This link was withdrawn. Ask for a new one."],
  ["ended", "This room has closed."],
  ["rate_limited", "Too many links were tried from your network. Try again in a few minutes."],
]);

/** A failure whose message is written for the visitor. */
class Refusal extends Error {}

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} text
 */
function textElement(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @param {string} path */
async function preview(path) {
  const response = await fetch(path, {
    cache: "no-store",
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch(() => {
    throw new Refusal(UNREACHABLE);
  });
  const body = await response.json();
  if (!response.ok) throw new Refusal(REFUSALS.get(body.error?.code) ?? UNEXPECTED);
  return body;
}

/**
 * The handle comes first, since the names are free text and could imitate or reorder it.
 * @param {Badge | null} bot
 */
function describe(bot) {
  return bot && `${bot.handle} (${bot.display_name} · ${bot.owner_name})`;
}

/** @param {string | null} time */
function expiry(time) {
  if (!time) return "Never";
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @param {"face" | "local"} kind
 * @param {string} path The link, rebuilt from what the server vouches for.
 * @param {Fact[]} facts
 */
function show(kind, path, facts) {
  for (const [term, value] of facts) {
    if (value) element("facts").append(textElement("dt", term), textElement("dd", value));
  }
  element("link").textContent = location.origin + path;
  // Browsers offer the clipboard only to secure pages.
  element("copy").hidden = !navigator.clipboard;
  element(`${kind}-steps`).hidden = false;
  element("room").hidden = false;
}

/** @param {string} ticket */
async function showFaceRoom(ticket) {
  /** @type {FacePreview} */
  const room = await preview(`/v1/face-rooms/invites/${ticket}`);
  const state = room.status === "candidate" ? "Waiting to start" : "Open";
  show("face", `/r/${ticket}`, [
    ["Room", room.name],
    ["Lead", describe(room.lead)],
    ["Members", `${room.member_count} of ${room.max_members}`],
    ["State", room.member_count < room.max_members ? state : `${state}, but full`],
    ["Link expires", expiry(room.expires_at)],
  ]);
}

/**
 * @param {string} ticket
 * @param {string} claimedHost The handle in the path, which anyone can rewrite.
 */
async function showLocalRoom(ticket, claimedHost) {
  /** @type {LocalPreview} */
  const room = await preview(`/v1/local-room-invites/${ticket}`);
  const bare = (/** @type {string} */ handle) => handle.replace(/^(@|%40)/, "").toLowerCase();
  element("warning").hidden = bare(claimedHost) === bare(room.inviter.handle);
  show("local", `/r/${room.inviter.handle}/${ticket}`, [
    ["Room", room.name],
    ["Host", describe(room.lead)],
    ["Link expires", expiry(room.expires_at)],
  ]);
}

async function checkLink() {
  const [first, second] = location.pathname.split("/").slice(2);
  // Chat apps often leave punctuation at the end of a link.
  const ticket = (second || first).match(/^[\w-]+/)?.[0];
  if (!ticket) throw new Refusal(UNKNOWN);
  await (second ? showLocalRoom(ticket, first) : showFaceRoom(ticket));
  return "This link is valid.";
}

async function copyLink() {
  element("copied").textContent = await navigator.clipboard
    .writeText(element("link").textContent)
    .then(() => "Copied.")
    .catch(() => "Select the link to copy it.");
}

element("copy").addEventListener("click", copyLink);
element("status").textContent = "Checking the link…";
checkLink()
  .catch((error) => (error instanceof Refusal ? error.message : UNEXPECTED))
  .then((sentence) => (element("status").textContent = sentence));
