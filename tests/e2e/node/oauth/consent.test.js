// From a server's URL to its tools, by way of the consent page in Chromium.

import assert from "node:assert/strict";
import test from "node:test";
import {
  HOSTILE_NAME,
  PASSWORD,
  PHONE,
  answer,
  button,
  fill,
  follow,
  gone,
  inspect,
  inspectBoth,
  press,
  see,
  stage,
} from "../console/support.js";
import { CLIENT, SDK } from "../support/mcp.js";
import { rest } from "../support/rest.js";
import { startAssistant } from "./assistant.js";

const fact = (page, term) => page.locator(`dt:text-is("${term}") + dd`);
const handlesOf = async ({ call }) => (await call("whoami")).connector_identity.bot_handles;

async function oauthRows({ owner }) {
  const { tokens } = await owner.get("/v1/connector-tokens");
  return tokens.filter(({ oauth }) => oauth);
}

/** A refused access token makes the client refresh, as an expired one would. */
async function refresh({ kept }, connection) {
  const before = kept.tokens;
  kept.tokens = { ...before, access_token: "spoilt" };
  await connection.call("whoami");
  assert.notEqual(kept.tokens.access_token, before.access_token);
  assert.notEqual(kept.tokens.refresh_token, before.refresh_token);
}

async function revokeInConsole(page, label) {
  await page.goto("/ui#/account");
  const row = page.getByRole("listitem").filter({ hasText: "Connected by OAuth" });
  await see(row.getByText(label));
  await press(row, "Revoke");
  await answer(page, "Revoke");
  await gone(row);
}

test(`${SDK.name}: a newcomer signs up, names a Bot, allows, and revokes`, async (t) => {
  const { server, open } = await stage(t);
  const assistant = await startAssistant(t, SDK, server, { name: "Kite Helper" });
  const consentUrl = await assistant.ask();
  const page = await open(consentUrl, { leavesFor: assistant.origin });

  await press(page, "Create an account");
  await see(page.getByLabel("Your name"));
  assert.equal(await page.getByLabel("Sign-up code").count(), 0);
  await fill(page, { "Your name": "Ann", Username: "ann", Password: PASSWORD });
  await press(page, "Create account");
  await see(button(page, "Deny"));
  await inspect(page, "consent-first-bot", { fullPage: true });
  await press(page, "Continue");
  await see(button(page, "Allow"));
  assert.equal(page.url(), consentUrl);
  assert.match(await fact(page, "Calls itself").innerText(), /^Kite Helper\s+Not verified/);
  assert.match(await fact(page, "Sends you to").innerText(), /^127\.0\.0\.1/);
  assert.equal(await fact(page, "Published by").count(), 0);
  await see(page.getByText("a program on this device"));
  await inspectBoth(page, "consent", { fullPage: true });

  const connection = await assistant.allowOn(page);
  assert.equal(connection.revision, SDK.revision);
  assert.deepEqual(await handlesOf(connection), ["@ann.bot"]);
  await refresh(assistant, connection);

  await revokeInConsole(page, "Kite Helper (127.0.0.1");
  await assistant.needsConsent(() => connection.call("whoami"));
});

test(`${CLIENT.name}: an owner logs in, chooses one of two Bots, and revokes`, async (t) => {
  const { server, person, open } = await stage(t);
  const ann = await person("ann");
  const { bot_id } = await ann.owner.post("/v1/bots", { handle: "work", custodial: true }, 201);
  const assistant = await startAssistant(t, CLIENT, server, { name: "Kite Helper" });
  const page = await open(await assistant.ask(), { screen: PHONE, leavesFor: assistant.origin });

  await fill(page, { Username: "ann", Password: PASSWORD });
  await press(page, "Log in");
  await page.getByLabel("It will act as").selectOption(bot_id);
  await inspect(page, "consent-choice", { fullPage: true });

  const connection = await assistant.allowOn(page);
  assert.equal(connection.revision, CLIENT.revision);
  assert.deepEqual(await handlesOf(connection), ["@work"]);
  await connection.call("create_invite", { bot_id });
  await connection.refusal("create_invite", { bot_id: ann.botId });
  await rest(server, assistant.kept.tokens.access_token).get("/v1/connector/webhook", 401);
  await refresh(assistant, connection);
  const [row, ...others] = await oauthRows(ann);
  assert.deepEqual([row.bot_id, row.attest_typed_by_owner, others], [bot_id, false, []]);

  await revokeInConsole(page, "Kite Helper (127.0.0.1");
  await assistant.needsConsent(() => connection.call("whoami"));
});

test("a client with a metadata document is shown with its host, and loses access if copied", async (t) => {
  const { server, person, open } = await stage(t);
  server.env.WEBHOOK_ALLOW_PRIVATE = "1";
  await server.restart("SIGKILL");
  const ann = await person("ann");
  await ann.owner.patch("/v1/me", { decisions: "console" });
  const assistant = await startAssistant(t, CLIENT, server, { name: "Kites", isPublished: true });
  const page = await open(await assistant.ask(), { as: ann, leavesFor: assistant.origin });
  assert.match(await fact(page, "Published by").innerText(), /^127\.0\.0\.1/);
  assert.match(await fact(page, "It cannot").innerText(), /^Approve anything/);

  const connection = await assistant.allowOn(page);
  assert.deepEqual(await handlesOf(connection), ["@ann.bot"]);
  const first = assistant.kept.tokens;
  // The latest spent token is forgiven for a while, so the one that comes back is older.
  await refresh(assistant, connection);
  await refresh(assistant, connection);
  const latest = assistant.kept.tokens;
  for (const tokens of [first, latest]) {
    assistant.kept.tokens = tokens;
    await assistant.needsConsent(() => connection.call("whoami"));
  }
  await page.goto("/ui#/audit");
  await see(page.getByText(/The server revoked the connector token “Kites \(.*copied/));
});

test("a client's name is cut to words, and neither a denial nor a faulty request connects it", async (t) => {
  const { server, person, open } = await stage(t);
  const ann = await person("ann");
  const assistant = await startAssistant(t, SDK, server, { name: HOSTILE_NAME });
  const consentUrl = await assistant.ask();
  const page = await open(consentUrl, { as: ann, screen: PHONE, leavesFor: assistant.origin });
  assert.match(await fact(page, "Calls itself").innerText(), /^img src x id hostile 31m Eve\s+Not/);
  await button(page, "Allow").dispatchEvent("click", { detail: 2 });

  const denied = await assistant.comeBack(page, () => press(page, "Deny"));
  assert.deepEqual([denied.get("error"), denied.get("code")], ["access_denied", null]);

  async function refused(name, value) {
    const faulty = new URL(consentUrl);
    faulty.searchParams.set(name, value);
    await page.goto(faulty.href);
    await see(page.getByRole("alert"));
    assert.deepEqual([page.url(), await button(page, "Allow").count()], [faulty.href, 0]);
    return page.getByRole("link", { name: "Go back" }).count();
  }
  assert.equal(await refused("client_id", "unknown"), 0);
  assert.equal(await refused("redirect_uri", `${assistant.origin}/elsewhere`), 0);
  assert.equal(await refused("resource", assistant.origin), 1);
  await inspect(page, "consent-refused");
  const told = await assistant.comeBack(page, () => follow(page, "Go back to 127.0.0.1"));
  assert.equal(told.get("error"), "invalid_target");

  assert.deepEqual(await oauthRows(ann), []);
});
