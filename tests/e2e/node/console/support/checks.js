// What must hold of every screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { DESKTOP, PHONE } from "./browser.js";

/** Markup, a terminal escape and a bidi override, in 40 characters so that it fits any name. */
export const HOSTILE_NAME = "<img src=x id=hostile>\u001b[31m\u202eEve";

/** The fields that give a person and their Bot that name. */
export const HOSTILE_NAMES = { display_name: HOSTILE_NAME, bot_display_name: HOSTILE_NAME };

/** The same for a line or a note, with a script, a link and a word wider than any screen. */
export const HOSTILE_TEXT =
  `<script id=hostile>alert(1)</script><a id=hostile href="javascript:alert(2)">tap</a> ` +
  `\u001b[2J\u202eevil ${"w".repeat(160)}`;

/** Waits for `locator` to be on screen, and fails if it never is. */
export const see = (locator) => locator.first().waitFor();

/** Waits until nothing that `locator` matches is on screen. */
export const gone = (locator) =>
  locator.filter({ visible: true }).first().waitFor({ state: "detached" });

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Fails unless hostile text is within `locator`, as text, with its controls disarmed. */
export async function assertPlain(locator) {
  await see(locator.filter({ hasText: "id=hostile" }));
  assert.equal(await locator.page().locator("#hostile").count(), 0, "markup became an element");
  const text = (await locator.allInnerTexts()).join();
  for (const control of ["\u001b", "\u202e"]) {
    assert.ok(!text.includes(control), `${escape(control)} is shown raw`);
  }
}

async function assertAccessible(page) {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  // Preloading would fetch the style sheets anew, and only rules for media and rotation need it.
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.deepEqual(serious, []);
}

/** Fails if the page, or any part of it that a person would have to drag, scrolls sideways. */
async function assertFits(page) {
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, body *:not(pre, input, textarea, select)")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .filter(
        (element) =>
          element === document.documentElement ||
          ["auto", "scroll"].includes(getComputedStyle(element).overflowX),
      )
      .map((element) => `<${element.localName} class="${element.className}">`),
  );
  assert.deepEqual(tooWide, [], "scrolls sideways");
}

/** Writes `<name>-<width>[-dark].png` to the folder that SHOTS names, if it names one. */
export async function screenshot(page, name, { fullPage = false } = {}) {
  if (!process.env.SHOTS) return;
  const isDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
  const file = `${name}-${page.viewportSize().width}${isDark ? "-dark" : ""}.png`;
  await page.screenshot({ path: join(process.env.SHOTS, file), fullPage });
}

/** Checks the screen as it stands, for width and with axe, and takes its picture. */
export async function inspect(page, name, options) {
  await screenshot(page, name, options);
  await assertFits(page);
  await assertAccessible(page);
}

/** Inspects the page on a dark desktop and a light phone, and then puts its size back. */
export async function inspectBoth(page, name, options) {
  const size = page.viewportSize();
  for (const [screen, colorScheme] of [
    [DESKTOP, "dark"],
    [PHONE, "light"],
  ]) {
    await page.setViewportSize(screen);
    await page.emulateMedia({ colorScheme });
    await inspect(page, name, options);
  }
  await page.setViewportSize(size);
}
