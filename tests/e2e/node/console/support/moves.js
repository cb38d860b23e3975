// Things that a person does on many screens.

import { readFile } from "node:fs/promises";
import { DESKTOP, PHONE } from "./browser.js";
import { gone, inspect } from "./checks.js";

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/** Fills fields by their exact labels. */
export async function fill(scope, fields) {
  for (const [label, value] of Object.entries(fields)) {
    await scope.getByLabel(label, { exact: true }).fill(value);
  }
}

/** Fills in the open dialog, presses its button `name` and waits for that to go. */
export async function answer(page, name, fields = {}) {
  const dialog = page.getByRole("dialog");
  await fill(dialog, fields);
  await press(dialog, name);
  await gone(dialog.getByRole("button", { name, exact: true }));
}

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
