// A reader of the Server-Sent Events at /v1/stream.

import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

/** Resolves once the stream is open, to a function that takes one event and hangs up. */
export async function listen(server, token, query) {
  const response = await fetch(`${server.url}/v1/stream?${new URLSearchParams(query)}`, {
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(30_000),
  });
  assert.equal(response.status, 200);
  assert.match(response.headers.get("content-type"), /^text\/event-stream/);

  return async () => {
    const input = Readable.fromWeb(response.body);
    const fields = {};
    try {
      for await (const line of createInterface({ input })) {
        if (line === "" && fields.data) return { ...fields, data: JSON.parse(fields.data) };
        const field = line.match(/^(id|event|data): ?(.*)$/s);
        if (field) fields[field[1]] = field[2];
      }
      assert.fail("the stream ended with no event");
    } finally {
      input.destroy();
    }
  };
}
