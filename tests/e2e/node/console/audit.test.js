import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import {
  HOSTILE_NAME,
  assertPlain,
  befriend,
  gone,
  inspectBoth,
  press,
  room,
  saveLines,
  say,
  sayInRoom,
  see,
  stage,
} from "./support.js";

/** Every action that the server can record. */
async function actions() {
  const sources = ["fact", "room_fact", "service_fact", "pip/fact"].map((name) =>
    readFile(new URL(`../../../../actors/src/wire/${name}.rs`, import.meta.url), "utf8"),
  );
  const renames = (await Promise.all(sources)).join().matchAll(/rename = "(\w+\.[\w.]+)"/g);
  return [...renames].map(([, action]) => action);
}

test("the log reads as sentences, and is filtered, paged and downloaded", async (t) => {
  const { person, open } = await stage(t);
  const [ann, ben] = [await person("ann"), await person("ben")];
  await befriend(ben, ann);
  await say(ann, ben, "Tennis on Saturday?");
  await sayInRoom(ann, await room(ben, [ann], { name: HOSTILE_NAME }), "Who brings the board?");
  const page = await open("/ui#/audit", { as: ann });
  const rows = page.getByRole("main").getByRole("listitem");

  await ann.owner.post("/v1/emergency-stop", { bot_id: ann.botId });
  for (const sentence of [
    "The chain is intact.",
    "You shared @ann.bot with @ben.bot.",
    "@ann.bot drafted a line.",
    "You approved a line.",
    "Chat of @ann.bot and @ben.bot",
    "You stopped @ann.bot.",
  ]) {
    await see(page.getByText(sentence));
  }
  await assertPlain(rows.filter({ hasText: "joined a room" }));
  assert.doesNotMatch((await rows.allInnerTexts()).join(), /undefined|null|_/);
  await page.getByText("You stopped @ann.bot.").click();
  await see(page.getByText('"action": "bot.emergency_stop"'));
  await inspectBoth(page, "audit", { fullPage: true });

  const all = await actions();
  assert.ok(all.length > 97);
  const unspoken = await page.evaluate(async (wanted) => {
    const { familyOf } = await import("/static/ui/views/audit/sentences.js");
    return wanted.filter((action) => !familyOf(action));
  }, all);
  assert.deepEqual(unspoken, []);

  await page.getByLabel("About").selectOption("Rooms");
  await gone(page.getByText("You stopped @ann.bot."));
  await see(page.getByText("A line was delivered to a room."));
  for (let change = 0; change < 300; change++) await ann.owner.patch("/v1/me", { timezone: "UTC" });
  await see(page.getByText("Widen the filter, or load older records."));
  await press(page, "Load older records");
  await see(page.getByText("A line was delivered to a room."));

  const { chain } = await ann.owner.get("/v1/audit-events");
  const saved = await saveLines(page, "Download JSONL");
  assert.deepEqual([saved.length, saved[0].action], [chain.count, "owner.registered"]);
  assert.ok(saved.every(({ seq }, index) => index === 0 || seq > saved[index - 1].seq));

  const [signed, ...more] = await saveLines(page, "Signed export");
  assert.deepEqual([signed.events, signed.proof.statement.chain_ok, more], [saved, true, []]);

  // A server cannot be made to write an earlier day or a broken chain, so its answer is changed.
  const events = [{ ...saved[0], ts: "2020-03-01T12:00:00.000Z" }, saved.at(-1)];
  const json = { events, next_before: null, chain: { ok: false, count: 2, broken_at: 7 } };
  await page.route("**/v1/audit-events*", (route) => route.fulfill({ json }));
  await page.reload();
  await see(page.getByRole("alert").getByText("The chain is broken at record 7."));
  await page.getByLabel("Day").selectOption("2020-03-01");
  await gone(page.getByText("You set the time zone."));
  await see(page.getByText("This account was opened."));
});
