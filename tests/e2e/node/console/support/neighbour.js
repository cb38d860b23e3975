// A stand-in for a service that the server calls: a push receiver or a calendar.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { NO_LIMITS, configured } from "./settings.js";

/**
 * Listens on loopback for as long as the test `t`. `respond` gets each request's `method`, `headers`
 * and `body`, and gives `[status, body]`. A server started with `serverOptions` may call it.
 */
export async function neighbour(t, respond) {
  const listener = createServer(async (request, response) => {
    const { method, headers } = request;
    const [status, body] = respond({ method, headers, body: await text(request) });
    response.writeHead(status, { connection: "close" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  t.after(() => listener.close());

  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    serverOptions: [...NO_LIMITS, ...(await configured(t, "webhook_allow_private = true"))],
  };
}
