// People, friendships, drafts and rooms, set up over the API.

import { approve, onboard } from "../../support/people.js";
import { rest } from "../../support/rest.js";

export const PASSWORD = "a long enough password";

/**
 * Someone with a password of their own and a Bot in custody, `@<username>.bot`. `owner` calls as
 * their login and `assistant` as their plain connector. `fields` go to `/v1/onboard`.
 */
export async function person(server, username, fields = {}) {
  const name = username[0].toUpperCase() + username.slice(1);
  const defaults = { display_name: name, bot_display_name: `${name}'s Bot`, timezone: "UTC" };
  const made = await onboard(server, username, { ...defaults, ...fields });
  const { botId, owner, connector, password } = made;
  await owner.post("/v1/me/password", { current_password: password, new_password: PASSWORD });
  const assistant = rest(server, connector.token);
  return { username, handle: `@${username}.bot`, botId, owner, assistant, connector };
}

/** Gives the id of a new friendship. Unless it is `shared`, the inviter can only reply. */
export async function befriend(inviter, joiner, { shared = true } = {}) {
  const { code } = await inviter.owner.post("/v1/invites", { bot_id: inviter.botId }, 201);
  const joining = { from_bot_id: joiner.botId };
  const { relationship_id } = await joiner.owner.post(`/v1/invites/${code}/join`, joining, 201);
  if (shared) {
    const friend = { friend_bot_id: inviter.botId };
    await joiner.owner.post(`/v1/bots/${joiner.botId}/grants`, friend, 201);
  }
  return relationship_id;
}

/** Has a Bot draft a line to a friend. Gives its `conversation_id`, `approval_id` and `status`. */
export async function draft(from, to, text, fields = {}) {
  const line = { from_bot_id: from.botId, to: to.botId, text, ...fields };
  const sent = await from.owner.post(`/v1/homes/${from.botId}/send`, line, 202);
  return { conversation_id: sent.conversation_id, ...sent.message };
}

/** Drafts a line to a friend and sees it delivered. */
export const say = async (from, to, text, fields) =>
  deliver(from, await draft(from, to, text, fields));

/** A named room that `lead` leads and the others have joined: its `id`, API `path` and a `link`. */
export async function room(lead, others = [], fields = {}) {
  const wanted = { name: "Board games", bot_id: lead.botId, ...fields };
  const { room_id } = await lead.owner.post("/v1/face-rooms", wanted, 201);
  const path = `/v1/face-rooms/${room_id}`;
  const { url } = await lead.owner.post(`${path}/invites`, {}, 201);
  for (const { owner, botId } of others) {
    await owner.post("/v1/face-rooms/join-invite", { ticket: url, bot_id: botId, members: "none" });
  }
  return { id: room_id, path, link: url };
}

export const draftInRoom = (from, { path }, text, fields = {}) =>
  from.owner.post(`${path}/messages`, { bot_id: from.botId, text, ...fields }, 202);

export const sayInRoom = async (from, where, text, fields) =>
  deliver(from, await draftInRoom(from, where, text, fields));

async function deliver(from, line) {
  if (line.status === "pending_approval") await approve(from, line);
  return line;
}
