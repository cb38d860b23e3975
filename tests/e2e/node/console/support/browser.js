// One Chromium for a test file, and a page of its own for each person.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const PHONE = { width: 390, height: 844 };
export const DESKTOP = { width: 1280, height: 800 };
export const SCREENS = [PHONE, DESKTOP];

const TOKEN_KEY = "botsocial.token";
const PATIENCE_MS = 15_000;

let launched;
after(async () => (await launched)?.close());

function findChromium() {
  const name = process.env.CHROMIUM || "chromium";
  const folders = name.includes("/") ? ["."] : process.env.PATH.split(delimiter);
  const found = folders.map((folder) => resolve(folder, name)).find(existsSync);
  assert.ok(found, `found no ${name}: install Chromium, or name it in CHROMIUM`);
  return found;
}

/**
 * Opens `path` in a fresh profile, signed in if `as` is a person. `faults` grows whenever a page of
 * that profile throws, logs an error, breaks its policy or asks another origin than the
 * server's and `leavesFor`.
 */
export async function openPage(server, path, options = {}) {
  const { as, screen = DESKTOP, colorScheme = "light", timezoneId = "UTC" } = options;
  launched ??= chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  const localStorage = as ? [{ name: TOKEN_KEY, value: as.owner.token }] : [];
  const browser = await launched;
  const context = await browser.newContext({
    baseURL: server.url,
    viewport: screen,
    hasTouch: screen === PHONE,
    colorScheme,
    timezoneId,
    locale: "en-GB",
    reducedMotion: "reduce",
    permissions: ["clipboard-read", "clipboard-write"],
    storageState: { cookies: [], origins: [{ origin: server.url, localStorage }] },
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = await watch(context, [server.url, options.leavesFor]);
  const page = await context.newPage();
  await page.goto(path);
  return { page, faults };
}

async function watch(context, origins) {
  const faults = [];
  context.on("weberror", (thrown) => faults.push(thrown.error().stack));
  context.on("dialog", (dialog) => {
    faults.push(`a native dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  context.on("console", (message) => {
    // Chromium logs each refusal and each dropped stream, which the pages are there to handle.
    const { url } = message.location();
    const isFromApi = /^Failed to load resource/.test(message.text()) && url.includes("/v1/");
    if (message.type() === "error" && !isFromApi) faults.push(`${message.text()} (${url})`);
  });
  context.on("response", (response) => {
    if (response.status() === 500) faults.push(`500 from ${response.url()}`);
  });
  context.on("request", (request) => {
    const url = new URL(request.url());
    if (url.protocol !== "data:" && !origins.includes(url.origin)) {
      faults.push(`a request to ${url}`);
    }
  });
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
      console.error(`${violatedDirective} refused ${blockedURI}`),
    ),
  );
  return faults;
}
