// Follows the server's events while the tab is visible. EventSource cannot send a bearer header.

import { createParser } from "../../vendor/eventsource-parser.js";
import { changes, roomLines } from "./changes.js";
import { createStore } from "./store.js";
import { setToken, token } from "./token.js";

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15_000;
/** The server sends a comment every 25 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 60_000;

export const offline = createStore(false);

/**
 * Reads one connection to its end.
 * @param {string} bearer
 * @param {AbortSignal} stopped
 * @param {() => void} onOpen
 */
async function read(bearer, stopped, onOpen) {
  const silent = new AbortController();
  const watch = () => setTimeout(() => silent.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const response = await fetch("/v1/stream?changes=true", {
      headers: { authorization: `Bearer ${bearer}` },
      signal: AbortSignal.any([stopped, silent.signal]),
    });
    if (response.status === 401 && bearer === token.get()) return setToken(null);
    if (!response.ok || !response.body) return;
    onOpen();
    const parser = createParser({
      onEvent: ({ event }) => (event === "face_room.message" ? roomLines : changes).announce(),
    });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      parser.feed(chunk.value);
    }
  } catch {
    // However the connection broke, the remedy is the same: the caller opens another.
  } finally {
    clearTimeout(watchdog);
  }
}

/** @param {string} bearer @param {AbortSignal} stopped */
async function stayConnected(bearer, stopped) {
  let failures = 0;
  while (!stopped.aborted) {
    await read(bearer, stopped, () => {
      failures = 0;
      offline.set(false);
      // Events only prompt a reload, so one reload makes up for all that were missed.
      changes.announce();
    });
    if (stopped.aborted) return;
    if (failures > 0) offline.set(true);
    const wait = Math.min(FIRST_RETRY_MS * 2 ** failures++, LAST_RETRY_MS);
    await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random() / 2)));
  }
}

/**
 * A hidden tab lets go of its connection: over HTTP/1.1 a browser has only six for each server.
 * @param {string} bearer
 * @returns {() => void} a function that stops following
 */
export function followChanges(bearer) {
  const following = new AbortController();
  let connection = new AbortController();

  function restart() {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden) stayConnected(bearer, connection.signal);
  }

  document.addEventListener("visibilitychange", restart, { signal: following.signal });
  addEventListener("online", restart, { signal: following.signal });
  restart();
  return () => {
    following.abort();
    connection.abort();
    offline.set(false);
  };
}
