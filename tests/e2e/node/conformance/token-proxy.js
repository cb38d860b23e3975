// The conformance runner cannot send a token, so it talks to this proxy, which adds one.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";

/** Resolves to the proxy's URL. `Host` and `Origin` pass unchanged: some checks are about them. */
export async function startTokenProxy(t, server, token) {
  const { hostname, port } = new URL(server.url);
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    const options = { hostname, port, headers, method: incoming.method, path: incoming.url };
    const hangUpOn = (error) => error && outgoing.destroy();
    const forwarded = request(options, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, outgoing, hangUpOn);
    });
    forwarded.on("error", hangUpOn);
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}
