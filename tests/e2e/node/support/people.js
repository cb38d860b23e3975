// Owners and Bots, made through the public routes.

import { generateKeyPairSync } from "node:crypto";
import { rest } from "./rest.js";
import { signer } from "./signing.js";

/** An owner whose Bot's key is held by the server, with a connector token and a login. */
export async function onboard(server, username, fields = {}) {
  const anyone = rest(server);
  const made = await anyone.post("/v1/onboard", { username, ...fields }, 201);
  const { bot, connector, generated_password: password } = made;
  const login = await anyone.post("/v1/auth/login", { username, password });
  return { botId: bot.bot_id, connector, password, owner: rest(server, login.owner_token) };
}

export async function signUp(server, username) {
  const account = { username, password: "a long enough password" };
  const { owner_token } = await rest(server).post("/v1/owners", account, 201);
  return rest(server, owner_token);
}

/** An owner whose Bot signs with a key that the server never sees. */
export async function withOwnKey(server, username) {
  const owner = await signUp(server, username);
  const pair = generateKeyPairSync("ed25519");
  const publicKey = pair.publicKey.export({ format: "jwk" }).x;
  const kid = `${username}-1`;
  const { bot_id, bot_token } = await owner.post(
    "/v1/bots",
    { handle: `${username}.bot`, public_key: { alg: "Ed25519", kid, value: publicKey } },
    201,
  );
  return {
    owner,
    publicKey,
    botId: bot_id,
    bot: rest(server, bot_token),
    sign: signer({ botId: bot_id, kid, privateKey: pair.privateKey }),
  };
}

export const approve = (person, { approval_id }) =>
  person.owner.post(`/v1/approvals/${approval_id}/decision`, { decision: "approved" });

/** Makes the two friends, and has the sender's Bot open a chat. */
export async function openChat(sender, recipient) {
  const { code } = await recipient.owner.post("/v1/invites", {}, 201);
  await sender.owner.post(`/v1/invites/${code}/join`, {}, 201);
  const opening = sender.sign(
    "conversation.create",
    { peer_bot_id: recipient.botId, intent: { type: "general_chat" } },
    { to: recipient.botId },
  );
  const { conversation_id } = await sender.bot.post("/v1/conversations", opening, 201);
  return {
    id: conversation_id,
    signDraft: (payload, fields) =>
      sender.sign("message.draft", payload, { conversation_id, ...fields }),
    submit: (envelope, status = 202) =>
      sender.bot.post(`/v1/conversations/${conversation_id}/messages`, envelope, status),
  };
}

/** The `message.received` events in a page of a Bot's queue. */
export const linesIn = ({ events }) =>
  events.filter((event) => event.event_type === "message.received");
