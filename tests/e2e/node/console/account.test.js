import assert from "node:assert/strict";
import test from "node:test";
import { rest } from "../support/rest.js";
import {
  PASSWORD,
  PHONE,
  answer,
  copyable,
  fill,
  gone,
  inspectBoth,
  press,
  saveLines,
  see,
  stage,
} from "./support.js";

test("an account is set up, secured, exported and deleted", async (t) => {
  const { server, person, open } = await stage(t);
  const ann = await person("ann", { label: "Grok Bot" });
  const anyone = rest(server);
  const logIn = (password, status) =>
    anyone.post("/v1/auth/login", { username: "ann", password }, status);
  await ann.owner.post(
    "/v1/connector-tokens",
    { label: "FlyBot", attest_typed_by_owner: true },
    201,
  );
  const { bot_id } = await ann.owner.post("/v1/bots", { handle: "ann.work", custodial: true }, 201);
  const page = await open("/ui#/account", { as: ann, screen: PHONE });
  const dialog = page.getByRole("dialog");
  const section = (name) => page.getByRole("region", { name, exact: true });
  async function saveSection(name) {
    const saved = page.waitForResponse((response) => response.request().method() === "PATCH");
    await press(section(name), "Save");
    await saved;
  }

  // All are filled in before any is saved, since each save reloads the account under the others.
  await fill(page, {
    "Your name": "Ann Lee",
    Terms: " Elm Street \n\nProject Kite\n",
    "Quiet from": "22:00",
  });
  await page.getByLabel("Time zone").selectOption("America/New_York");
  await page.getByLabel("Only here").check();
  await page.getByLabel("Auto-approve lines in rooms").check();
  await page.getByLabel("Bot to tell").selectOption(ann.botId);
  await press(section("Reminders"), "Save");
  await see(page.getByText("Give both ends of the quiet hours"));
  await fill(page, { "Quiet until": "07:30" });
  for (const name of ["Sensitive terms", "Approving", "Reminders", "Profile"])
    await saveSection(name);
  assert.partialDeepStrictEqual(await ann.owner.get("/v1/me"), {
    display_name: "Ann Lee",
    timezone: "America/New_York",
    decisions: "console",
    auto_approve_face_rooms: true,
    notify_bot_id: ann.botId,
    quiet_start: "22:00",
    quiet_end: "07:30",
    sensitive_terms: ["Elm Street", "Project Kite"],
  });
  const elsewhere = rest(server, (await logIn(PASSWORD)).owner_token);
  await page.reload();
  assert.equal(await page.getByLabel("Time zone").inputValue(), "America/New_York");
  assert.equal(await page.getByLabel("Bot to tell").inputValue(), ann.botId);

  await press(page, "New token");
  await dialog.getByLabel("It may act as").selectOption(bot_id);
  await answer(page, "Make a token", { Label: "Work laptop" });
  assert.equal(await copyable(page, "Name"), "bot-social-ann.work");
  await answer(page, "I have saved it");
  assert.equal((await ann.owner.get("/v1/connector-tokens")).tokens[0].bot_id, bot_id);
  await see(page.getByText("Never used · only @ann.work"));
  await see(page.getByText("Can approve anything as you"));
  await inspectBoth(page, "account", { fullPage: true });

  await press(section("Logins"), "End");
  await answer(page, "End login");
  await gone(section("Logins").getByRole("button"));
  await elsewhere.get("/v1/me", 401);

  const password = "another long password";
  await fill(page, { "Current password": PASSWORD, "New password": password });
  await press(page, "Replace password");
  const firstCodes = await copyable(page, "Recovery codes");
  await answer(page, "I have saved it");
  await press(page, "Get new codes");
  await fill(dialog, { "Your password": PASSWORD });
  await press(dialog, "Get codes");
  await see(dialog.getByText("That is not your password."));
  await answer(page, "Get codes", { "Your password": password });
  assert.notEqual(await copyable(page, "Recovery codes"), firstCodes);
  await answer(page, "I have saved it");

  const records = await saveLines(page, "Export everything");
  assert.deepEqual([records[0].data.username, records.at(-1).type], ["ann", "audit"]);

  await press(page.getByRole("main"), "Log out");
  await fill(page, { Username: "ann", Password: password });
  await ann.owner.get("/v1/me", 401);
  await press(page, "Log in");
  await press(page, "Delete account");
  await fill(dialog, { "Your password": password });
  await inspectBoth(page, "account-delete");
  await answer(page, "Delete for good");
  await see(page.getByText("Your account is deleted"));
  await see(page.getByRole("heading", { name: "Log in" }));
  await logIn(password, 401);
});
