// A stand-in for a service that the server calls: a push receiver or a calendar.

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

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

  const folder = await mkdtemp(join(tmpdir(), "botsocial-config-"));
  const config = join(folder, "config.toml");
  await writeFile(config, "webhook_allow_private = true\n");
  t.after(async () => {
    listener.close();
    await rm(folder, { recursive: true });
  });
  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    serverOptions: ["--profile", "loadtest", "--config", config],
  };
}
