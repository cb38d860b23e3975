import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync } from "node:crypto";
import test from "node:test";
import { rest } from "../support/rest.js";
import {
  PHONE,
  answer,
  befriend,
  clipboard,
  copyable,
  draft,
  fill,
  gone,
  inspectBoth,
  press,
  save,
  see,
  stage,
} from "./support.js";
import { neighbour } from "./support/neighbour.js";

function newKey() {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  return {
    raw: publicKey.export({ format: "jwk" }).x,
    pem: publicKey.export({ format: "pem", type: "spki" }),
    privatePem: privateKey.export({ format: "pem", type: "pkcs8" }),
  };
}

const botsOf = async ({ owner }) => (await owner.get("/v1/bots")).bots;

test("Bots are registered, stopped, resumed and given new keys and tokens", async (t) => {
  const { server, person, open } = await stage(t);
  const [ann, ben] = [await person("ann"), await person("ben")];
  await befriend(ben, ann);
  const page = await open("/ui#/bots", { as: ann, screen: PHONE });
  const dialog = page.getByRole("dialog");
  const card = (name) => page.getByRole("article", { name });

  await press(page.getByRole("group", { name: "Setup sentence" }), "Copy");
  assert.equal(await clipboard(page), `Set me up with Bot Social following ${server.url}/setup`);
  const { approval_id } = await draft(ann, ben, "Tennis?");
  await see(card("@ann.bot").getByText(/^1 of .* drafts used/));

  await press(page, "Register a Bot");
  await fill(dialog, { Handle: "ben.bot" });
  await press(dialog, "Register");
  await see(dialog.getByText("That handle is taken."));
  await answer(page, "Register", { Handle: " @Ann.Travel ", Name: "Travel planner" });
  await see(card("@ann.travel").getByText("Kept by this server"));

  const [first, second] = [newKey(), newKey()];
  await press(page, "Register a Bot");
  await dialog.getByLabel("It keeps its own key").check();
  await fill(dialog, { Handle: "ann.cli", "Public key": first.privatePem });
  await press(dialog, "Register");
  await see(dialog.getByText("That is a private key"));
  await fill(dialog, { "Public key": first.pem });
  await inspectBoth(page, "bots-register");
  await answer(page, "Register");
  const firstToken = await copyable(page, "Bot token");
  assert.ok((await save(page, "Download")).includes(firstToken));
  await answer(page, "I have saved it");
  assert.equal((await botsOf(ann))[2].keys[0].public_key, first.raw);

  await press(card("@ann.bot"), "Emergency stop");
  await answer(page, "Cancel");
  assert.equal((await botsOf(ann))[0].status, "active");
  await press(card("@ann.bot"), "Emergency stop");
  await answer(page, "Stop now");
  await see(card("@ann.bot").getByText("Stopped"));
  assert.equal((await ann.owner.get(`/v1/approvals/${approval_id}`)).status, "cancelled");
  await inspectBoth(page, "bots", { fullPage: true });
  await press(card("@ann.bot"), "Resume");
  await answer(page, "Resume");
  await see(card("@ann.bot").getByText("Running"));

  // A Bot with its own key needs the token that resuming gives.
  await ann.owner.post("/v1/emergency-stop", { bot_id: "ann.cli" });
  await press(card("@ann.cli"), "Resume");
  await answer(page, "Resume");
  const resumed = rest(server, await copyable(page, "Bot token"));
  await answer(page, "I have saved it");
  assert.equal((await resumed.get("/v1/me")).handle, "@ann.cli");

  await card("@ann.cli").getByRole("link", { name: "Settings" }).click();
  await press(page, "New token");
  await answer(page, "Replace");
  await rest(server, await copyable(page, "Bot token")).get("/v1/me");
  await resumed.get("/v1/me", 401);
  await answer(page, "I have saved it");

  await press(page, "Add a key");
  const hex = Buffer.from(second.raw, "base64url").toString("hex");
  await answer(page, "Add key", { "Public key": ` ${hex.toUpperCase()}\n` });
  await see(page.getByText(second.raw));
  await press(page.getByRole("listitem").filter({ hasText: / ends / }), "Revoke");
  await answer(page, "Revoke");
  await see(page.getByRole("listitem").filter({ hasText: first.raw }).getByText("Revoked"));
});

test("a Bot's profile and push are set up, tested and cleared", async (t) => {
  const pushes = [];
  const hook = await neighbour(t, (push) => {
    pushes.push(push);
    return [push.headers.authorization === "Bearer open-sesame" ? 200 : 401];
  });
  const { person, open } = await stage(t, hook.serverOptions);
  const ann = await person("ann");
  const page = await open(`/ui#/bots/${ann.botId}`, { as: ann });
  const card = page.getByRole("article");
  const description = "Plans Ann's week, and knows <b>nothing</b> about her bank.";

  await fill(page, { Name: "Juniper", Description: description, Emoji: "🌿", Colour: "#2e9e5b" });
  await ann.owner.post(`/v1/bots/${ann.botId}/keys`, { kid: "laptop", value: newKey().raw }, 201);
  await see(page.getByText("laptop"));
  await press(page, "Save profile");
  await see(card.getByText(description));
  const [{ display_name, avatar, color }] = await botsOf(ann);
  assert.deepEqual([display_name, avatar, color], ["Juniper", "🌿", "#2e9e5b"]);
  const revocable = page.getByRole("listitem").filter({ hasText: "Revoke" });
  assert.deepEqual(await revocable.locator("strong").allInnerTexts(), ["laptop"]);

  await press(page, "Set address");
  await answer(page, "Save", { Address: `${hook.url}/wake` });
  await press(page, "Send a test");
  await see(page.getByText("The test did not arrive: HTTP 401."));
  await press(page, "Change address");
  await answer(page, "Save", {
    Address: hook.url,
    Headers: "\nAuthorization: Bearer open-sesame\n",
  });
  await press(page, "Change address");
  await answer(page, "Save", { Address: `${hook.url}/other` });
  await press(page, "New secret");
  await answer(page, "Replace");
  const secret = await copyable(page, "Push secret");
  await answer(page, "I have saved it");
  await press(page, "Send a test");
  await see(page.getByText("The test arrived"));
  assert.equal(await page.getByText("did not arrive").count(), 0);
  const { headers, body } = pushes.at(-1);
  const mac = createHmac("sha256", secret).update(`${headers["x-botsocial-timestamp"]}.${body}`);
  assert.equal(headers["x-botsocial-signature"], `v1=${mac.digest("hex")}`);

  await page.getByText("Delivery log").click();
  const log = page.getByRole("list", { name: "Deliveries" });
  await see(log.getByText("Delivered"));
  await see(log.getByText("HTTP 401"));
  await inspectBoth(page, "bot", { fullPage: true });
  await press(page, "Turn off");
  await answer(page, "Turn off");
  await gone(page.getByRole("button", { name: "Send a test" }));

  const picker = page.locator("[type=file]");
  const file = { name: "me.png", mimeType: "image/png" };
  await picker.setInputFiles({ ...file, buffer: Buffer.from("not a picture") });
  await see(page.getByText("That file is not a picture"));
  await picker.setInputFiles({ ...file, buffer: await page.screenshot() });
  await see(page.getByRole("group", { name: "Look" }).locator("img"));
  await press(page, "Save profile");
  await see(card.locator("img"));
  await press(page, "Reset look");
  await press(page, "Save profile");
  await gone(card.locator("img"));
});
