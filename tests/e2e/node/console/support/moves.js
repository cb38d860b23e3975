// Taking things away from a page: copied text, files and pictures.

import { readFile } from "node:fs/promises";
import { DESKTOP, PHONE } from "./browser.js";
import { inspect } from "./checks.js";
import { press } from "./controls.js";

/** The text that is offered for copying under `label`. */
export const copyable = (page, label) =>
  page.getByRole("group", { name: label, exact: true }).locator("pre").innerText();

/** Presses a button, and gives the text of the file that it saves. */
export async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFile(await download.path(), "utf8");
}

export const saveLines = async (page, name) =>
  (await save(page, name))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Inspects the page on a dark desktop and a light phone, and leaves it as the latter. */
export async function inspectBoth(page, name, options = { fullPage: true }) {
  for (const [screen, colorScheme] of [
    [DESKTOP, "dark"],
    [PHONE, "light"],
  ]) {
    await page.setViewportSize(screen);
    await page.emulateMedia({ colorScheme });
    await inspect(page, name, options);
  }
}
