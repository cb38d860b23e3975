// REST calls that insist on an exact status.

import assert from "node:assert/strict";

/** One caller of a server. A string body is sent byte for byte. */
export function rest(server, token) {
  async function call(method, path, body, status) {
    const response = await fetch(server.url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body && { "content-type": "application/json" }),
      },
      body: typeof body === "object" ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(30_000),
    });
    const text = await response.text();
    assert.equal(response.status, status, `${method} ${path} answered ${response.status} ${text}`);
    return JSON.parse(text);
  }

  return {
    token,
    get: (path, status = 200) => call("GET", path, undefined, status),
    post: (path, body, status = 200) => call("POST", path, body, status),
    put: (path, body, status = 200) => call("PUT", path, body, status),
    patch: (path, body, status = 200) => call("PATCH", path, body, status),
    delete: (path, status = 200) => call("DELETE", path, undefined, status),
  };
}
