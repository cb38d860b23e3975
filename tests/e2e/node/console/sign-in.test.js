// Getting in, staying connected and getting out.

import assert from "node:assert/strict";
import test from "node:test";
import { onboard, withOwnKey } from "../support/people.js";
import { rest } from "../support/rest.js";
import {
  PASSWORD,
  PHONE,
  befriend,
  button,
  cardWith,
  configured,
  draft,
  fill,
  gone,
  inspectBoth,
  save,
  see,
  stage,
} from "./support.js";

const storedToken = (page) => page.evaluate(() => localStorage.getItem("botsocial.token"));

async function submit(page, fields, action) {
  await fill(page, fields);
  await button(page, action).click();
}

const refused = (page, words) => see(page.getByRole("alert").getByText(words));

test("a card's link survives the first sign-in, and a recovery code lets the owner back in", async (t) => {
  const { server, person, open } = await stage(t);
  const [ann, bob] = [await onboard(server, "ann"), await person("bob")];
  await befriend(ann, bob);
  const { approval_id } = await draft(ann, bob, "Tennis on Saturday?");
  const page = await open(`/ui#/approvals/${approval_id}`, { screen: PHONE });

  await submit(page, { Username: "ann", Password: "not the password" }, "Log in");
  await refused(page, "do not match");
  await inspectBoth(page, "log-in");
  await submit(page, { Username: " Ann ", Password: ann.password }, "Log in");
  await see(page.getByRole("heading", { name: "Choose your own password" }));
  await inspectBoth(page, "first-password");
  await submit(
    page,
    { "Current password": "mistyped", "New password": PASSWORD },
    "Replace password",
  );
  await refused(page, "not your current password");
  await submit(page, { "Current password": ann.password }, "Replace password");

  const dialog = page.getByRole("dialog", { name: "Your recovery codes" });
  await see(dialog);
  await inspectBoth(page, "recovery-codes");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.evaluate(() => (location.hash = "#/chats"));
  await page.goBack();
  const codes = (await save(page, "Download")).trim().split("\n");
  assert.equal(codes.length, 10);
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.ok(!stored.includes(codes[0]));
  await button(dialog, "I have saved it").click();
  await see(cardWith(page, "Tennis on Saturday?"));

  const login = rest(server, await storedToken(page));
  await page.getByRole("link", { name: "More" }).tap();
  await see(page.getByText("Logged in as ann"));
  await inspectBoth(page, "more");
  await button(page.getByRole("main"), "Log out").tap();
  await button(page, "Forgot your password?").tap();
  await login.get("/v1/me", 401);
  await inspectBoth(page, "recover");
  const typed = ` ${codes[3].toLowerCase()} `;
  await submit(
    page,
    { Username: "ann", "Recovery code": typed, "New password": "another long one" },
    "Set password and log in",
  );
  await see(page.getByText("Logged in as ann"));
});

test("registering takes the browser's zone and a sign-up code, and a limit states its wait", async (t) => {
  const settings = await configured(t, 'signup = "code"', 'signup_codes = "open-sesame"');
  const { server, open } = await stage(t, settings);
  const page = await open("/ui", { timezoneId: "Asia/Tokyo" });
  await button(page, "Create an account").click();
  await submit(page, { "Your name": "Ann", Username: "ann", Password: PASSWORD }, "Create account");
  await refused(page, "needs a valid sign-up code");
  await inspectBoth(page, "register");
  await see(page.getByLabel("Sign-up code"));
  await page.goto("/ui?code=open-sesame");
  await submit(page, { "Your name": "Ann", Username: "ann", Password: PASSWORD }, "Create account");
  await see(page.getByText("You have no Bot yet"));
  const me = await rest(server, await storedToken(page)).get("/v1/me");
  assert.deepEqual([me.display_name, me.timezone], ["Ann", "Asia/Tokyo"]);

  await button(page, "Log out").click();
  await button(page, "Log in with a password").click();
  const wrong = { username: "ann", password: "not the password" };
  for (let attempt = 0; attempt < 5; attempt++)
    await rest(server).post("/v1/auth/login", wrong, 401);
  await submit(page, { Username: "ann", Password: wrong.password }, "Log in");
  await refused(page, /^Too many attempts\. Try again in \d+ minutes\.$/);
});

test("only a login's token gets in, and the console follows its connection and its end", async (t) => {
  const { server, person, open } = await stage(t);
  const [ann, bob, cy] = [await person("ann"), await person("bob"), await withOwnKey(server, "cy")];
  await befriend(ann, bob);
  const page = await open("/ui#/");
  await button(page, "Use a token").click();
  for (const [token, reason] of [
    ["hello", "not a token"],
    [ann.assistant.token, "connector token"],
    [cy.bot.token, "Bot's token"],
    [ann.owner.token.slice(0, -1), "not valid"],
  ]) {
    await submit(page, { "Login token": token }, "Log in");
    await refused(page, reason);
  }
  await inspectBoth(page, "token");

  const isStream = (request) => request.url().includes("/v1/stream");
  const connected = page.waitForResponse(isStream);
  await submit(page, { "Login token": `Bearer ${ann.owner.token}` }, "Log in");
  await connected;
  await see(page.getByText("Nothing waits for you"));

  const setHidden = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await Promise.all([page.waitForEvent("requestfailed", isStream), setHidden(true)]);
  await draft(ann, bob, "Drafted while away");
  await page.route("**/v1/stream*", (route) => route.abort());
  await setHidden(false);
  await see(page.getByText("Offline"));
  await inspectBoth(page, "offline");
  await page.unroute("**/v1/stream*");
  await see(cardWith(page, "Drafted while away"));
  await gone(page.getByText("Offline"));

  await page.route("**/decision", (route) => route.abort());
  await button(page, "Approve").click();
  await refused(page, "The server did not answer");

  await page.goto("/ui#/no/such/page");
  await see(page.getByText("There is no such page"));
  await ann.owner.post("/v1/auth/logout");
  await see(page.getByRole("heading", { name: "Log in" }));
  assert.equal(await storedToken(page), null);
});
