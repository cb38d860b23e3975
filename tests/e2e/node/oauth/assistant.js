// An assistant that is given only a server's URL, and leaves OAuth to an official client.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { press } from "../console/support.js";
import { SDK, attach } from "../support/mcp.js";

/** The assistant's own site, where the person comes back and its metadata document is. */
async function startSite(t, document) {
  const site = createServer(({ url }, response) => {
    if (url !== "/client.json") return response.end("Back at the assistant");
    response.setHeader("content-type", "application/json").end(JSON.stringify(document()));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}`;
}

/** What both libraries ask of an application: somewhere to keep things, and a way to a browser. */
function providerOver(kept, clientMetadata) {
  const keep = (name) => (value) => void (kept[name] = value);
  return {
    clientMetadata,
    redirectUrl: clientMetadata.redirect_uris[0],
    state: () => (kept.state = randomUUID()),
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("consentUrl"),
    invalidateCredentials(scope) {
      for (const name of scope === "all" ? Object.keys(kept) : [scope]) delete kept[name];
    },
  };
}

/** It registers itself as `name`, unless it has a metadata document (`isPublished`). */
export async function startAssistant(t, library, server, { name, isPublished = false }) {
  const origin = await startSite(t, () => ({ ...metadata, client_id }));
  const client_id = `${origin}/client.json`;
  const metadata = {
    client_name: name,
    redirect_uris: [`${origin}/callback`],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  };
  // The libraries take only https as `clientMetadataUrl`. All that they do with it is keep it so.
  const kept = isPublished ? { client: { client_id, issuer: server.url } } : {};
  const authProvider = providerOver(kept, metadata);
  const newTransport = () => new library.Transport(new URL(`${server.url}/mcp`), { authProvider });

  /** Expects `attempt` to fail for want of consent, and gives the address at which to ask. */
  async function needsConsent(attempt) {
    delete kept.consentUrl;
    await assert.rejects(attempt, /Unauthorized/);
    return kept.consentUrl.href;
  }

  /** Presses a button or follows a link, and gives the query with which the person comes back. */
  async function comeBack(page, leave) {
    await Promise.all([page.waitForURL(`${origin}/callback?*`), leave()]);
    const { searchParams } = new URL(page.url());
    assert.deepEqual(
      [searchParams.get("state"), searchParams.get("iss")],
      [kept.state, server.url],
    );
    return searchParams;
  }

  return {
    origin,
    kept,
    needsConsent,
    comeBack,
    ask: () => needsConsent(() => library.newClient().connect(newTransport())),
    /** Has the person allow it, and connects. */
    async allowOn(page) {
      const answer = await comeBack(page, () => press(page, "Allow"));
      await newTransport().finishAuth(library === SDK ? answer.get("code") : answer);
      return attach(t, library, newTransport());
    },
  };
}
