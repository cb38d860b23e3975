// Two people do everything through the console, and only an assistant calls the server directly.

import assert from "node:assert/strict";
import test from "node:test";
import { SDK, connect } from "../support/mcp.js";
import {
  PASSWORD,
  SCREENS,
  answer,
  clipboard,
  copyable,
  fill,
  follow,
  gone,
  inspect,
  press,
  see,
  stage,
} from "./support.js";

/** Goes by the navigation, which on a phone keeps some places under More. */
async function go(page, place) {
  const nav = page.getByRole("navigation", { name: "Main" });
  await see(nav);
  const name = new RegExp(`^${place}`);
  if (await nav.getByRole("link", { name }).isVisible()) return follow(nav, name);
  await follow(nav, "More");
  await follow(page.getByRole("main"), name);
}

async function signUp(page, name) {
  await press(page, "Create an account");
  await fill(page, { "Your name": name, Username: name.toLowerCase(), Password: PASSWORD });
  await press(page, "Create account");
  await go(page, "Bots");
  await press(page, "Register a Bot");
  await answer(page, "Register", { Name: `${name}'s Bot` });
  await see(page.getByText("Running", { exact: true }));
}

async function connectAssistant(t, page) {
  await go(page, "Account");
  await press(page, "New token");
  await answer(page, "Make a token", { Label: "My assistant" });
  const [mcp_url, header] = [await copyable(page, "URL"), await copyable(page, "Header")];
  await answer(page, "I have saved it");
  return connect(t, SDK, { mcp_url, token: header.split(" ").at(-1) });
}

async function copyFromDialog(page) {
  await press(page.getByRole("dialog"), "Copy");
  await see(page.getByText("Copied"));
  return clipboard(page);
}

async function typeLine(page, text) {
  await page.getByRole("textbox", { name: /^Message/ }).fill(text);
  await press(page, "Send");
}

const lines = (page) => page.getByRole("log");

for (const screen of SCREENS) {
  test(`from sign-up to an emergency stop at ${screen.width} px`, async (t) => {
    const { open } = await stage(t, []);
    const [ann, bob] = [await open("/", { screen }), await open("/", { screen })];
    const step = (page, name) => inspect(page, `journey-${name}`);

    await see(ann.getByRole("heading", { name: "Log in" }));
    await step(ann, "sign-in");
    await signUp(ann, "Ann");
    await signUp(bob, "Bob");
    await step(bob, "signed-up");
    const assistant = await connectAssistant(t, ann);

    await go(ann, "Invites");
    await press(ann, "New invite");
    await answer(ann, "Create invite", { Message: "Let our Bots plan the tennis." });
    const invite = await copyFromDialog(ann);
    await step(ann, "invite");
    await answer(ann, "Done");
    await bob.goto(invite);
    await bob.locator('a[href*="#/invites?join="]').click();
    await see(bob.getByRole("button", { name: "Become friends" }));
    await step(bob, "join");
    await press(bob, "Become friends");

    await bob.getByRole("button", { name: "@ann.bot" }).click();
    await step(bob, "friends");
    await follow(bob, "Start a chat");

    await answer(bob, "Start chat", { Message: "Tennis on Saturday?" });

    await see(lines(bob).getByText("Tennis on Saturday?"));

    await go(ann, "Approvals");
    const { conversations } = await assistant.call("list_conversations");
    const { conversation_id } = conversations[0];
    await assistant.call("send_message", { conversation_id, text: "Ann is free all day." });
    await press(ann, "Edit");
    await fill(ann, { "Your version": "Saturday at ten works." });
    await step(ann, "edit");
    await press(ann, "Approve edited");
    await see(lines(bob).getByText("Saturday at ten works."));
    assert.doesNotMatch(await bob.locator("body").innerText(), /free all day/);
    await step(bob, "chat");

    await go(ann, "Rooms");
    await press(ann, "New room");
    await answer(ann, "Create room", { Name: "Tennis club" });
    await follow(ann, "Make a link");
    await press(ann, "New link");
    await answer(ann, "Create link");
    const roomLink = await copyFromDialog(ann);
    await answer(ann, "I have saved it");
    await follow(ann, "Messages");
    await go(bob, "Rooms");
    await fill(bob, { "Six digits or a link": roomLink });
    await press(bob, "Join");
    await press(bob, "Join room");
    await typeLine(bob, "I booked court two.");
    await see(lines(ann).getByText("I booked court two."));
    await typeLine(ann, "I will bring the balls.");
    await see(lines(bob).getByText("I will bring the balls."));
    await step(bob, "room");

    await assistant.call("send_message", { conversation_id, text: "Ann never loses." });
    await go(ann, "Approvals");
    await see(ann.getByRole("article").getByText("Ann never loses."));
    await go(ann, "Bots");
    await press(ann, "Emergency stop");
    await step(ann, "stop");
    await answer(ann, "Stop now");
    await see(ann.getByText("Stopped", { exact: true }));
    await gone(ann.getByRole("link", { name: /waiting/ }));
    await step(ann, "stopped");
    const { code } = await assistant.refusal("send_message", { conversation_id, text: "Hello?" });
    assert.equal(code, "bot_frozen");

    await go(bob, "Chats");
    await follow(bob.getByRole("main"), "Ann's Bot");
    await see(lines(bob).getByText("Saturday at ten works."));
    await see(bob.getByText(/paused/i));
    assert.doesNotMatch(await bob.locator("body").innerText(), /never loses/);
    await step(bob, "paused");
  });
}
