import { changes } from "./changes.js";
import { ApiError } from "./errors.js";
import { setToken, token } from "./token.js";

const TIMEOUT_MS = 60_000;

/**
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {{ body?: object, bearer?: string | null, timeoutMs?: number }} [options] `bearer` replaces the login's token
 * @returns {Promise<T>}
 */
export async function request(method, path, options = {}) {
  const { body, bearer = token.get(), timeoutMs = TIMEOUT_MS } = options;
  const headers = new Headers(body && { "content-type": "application/json" });
  if (bearer) headers.set("authorization", `Bearer ${bearer}`);
  const signal = AbortSignal.timeout(timeoutMs);

  let response, answer;
  try {
    response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw new ApiError(0, { code: "unreachable", message: "" });
  } finally {
    // Even a refused write can change things: it may cancel a card that has gone stale.
    if (method !== "GET") changes.announce();
  }
  if (response.ok) return answer;

  const error = new ApiError(response.status, answer.error ?? { code: "unreachable", message: "" });
  if (error.code === "unauthorized" && bearer === token.get()) setToken(null);
  throw error;
}

/** @param {string} method */
function verb(method) {
  /** @type {<T = unknown>(path: string, body?: object) => Promise<T>} */
  return (path, body) => request(method, path, { body });
}

export const api = {
  get: verb("GET"),
  post: verb("POST"),
  put: verb("PUT"),
  patch: verb("PATCH"),
  delete: verb("DELETE"),
};

/** A fresh `idempotency_key`. `crypto.randomUUID` is missing where the page is plain HTTP. */
export const idempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
