// The console's handling of text and times, which needs no browser.

import assert from "node:assert/strict";
import test from "node:test";
import { visible } from "../../../../static/ui/lib/invisible.js";
import { segments } from "../../../../static/ui/lib/segments.js";
import { fromWallClock, setZone, toWallClock } from "../../../../static/ui/lib/time.js";

test("invisible characters become symbols, except where a script or an emoji needs them", () => {
  const scotland = "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
  for (const honest of [
    "👩🏽\u200D💻",
    "❤\uFE0F\u200D🔥",
    "1\uFE0F\u20E3",
    scotland,
    "می\u200Cروم",
    "a\r\n\tb",
  ]) {
    assert.equal(visible(honest), honest);
  }
  for (const [text, shown] of [
    ["a\u200Db", "a⟨U+200D⟩b"],
    ["yes\rno", "yes⟨CR⟩no"],
    ["\u009B2J\u2066", "⟨U+009B⟩2J⟨U+2066⟩"],
    ["\u3164", "⟨U+3164⟩"],
    ["😀\uFE0F\uFE0F\u{E0100}", "😀\uFE0F⟨U+FE0F⟩⟨U+E0100⟩"],
    ["🏴\u{E0068}\u{E0069}\u{E007F}", "🏴⟨hidden: hi⟩⟨U+E007F⟩"],
  ]) {
    assert.equal(visible(text), shown);
  }
});

test("highlights may overlap each other, an invisible run and the ends of the text", () => {
  const highlights = [
    { start: -4, end: 2, label: "first" },
    { start: 1, end: 5, label: "second" },
    { start: 8, end: 99, label: "third" },
  ];
  const cut = segments("abc\u{E0068}\u{E0069}de", highlights);
  assert.deepEqual(
    cut.map(({ text, labels }) => `${text}:${labels}`),
    ["a:first", "b:first,second", "c:second", "⟨hidden: hi⟩:second", "d:", "e:third"],
  );
});

test("the owner's clock is read correctly on both sides of a change to summer time", () => {
  setZone("America/New_York");
  for (const [wall, instant] of [
    ["2027-03-14T00:00", "2027-03-14T05:00:00.000Z"],
    ["2027-03-14T03:30", "2027-03-14T07:30:00.000Z"],
    ["2027-11-07T02:30", "2027-11-07T07:30:00.000Z"],
  ]) {
    assert.equal(fromWallClock(wall), instant);
    assert.equal(toWallClock(instant), wall);
  }
});
