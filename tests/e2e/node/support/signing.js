// The sender's half of the signature scheme.

import { createHash, randomBytes, sign } from "node:crypto";
import canonicalize from "canonicalize";

export const sha256 = (data) => createHash("sha256").update(data).digest("hex");

/** Signs for one Bot. `fields` adds members to the header, or replaces them. */
export function signer({ botId, kid, privateKey }) {
  return (type, payload, fields = {}) => {
    const header = {
      v: "botsocial/1.0",
      type,
      id: `evt_${randomBytes(13).toString("hex")}`,
      ts: new Date().toISOString(),
      nonce: randomBytes(8).toString("hex"),
      from: botId,
      payload_sha256: sha256(canonicalize(payload)),
      ...fields,
    };
    const value = sign(null, Buffer.from(canonicalize(header)), privateKey).toString("base64url");
    return { ...header, payload, sig: { alg: "Ed25519", kid, value } };
  };
}
