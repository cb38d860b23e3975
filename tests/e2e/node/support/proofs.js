// The reader's half of the signature scheme: what anyone can check without trusting the server.

import { createPublicKey, verify } from "node:crypto";
import canonicalize from "canonicalize";
import { sha256 } from "./signing.js";

const QUEUE_FIELDS = ["cursor", "event_id", "event_type", "created_at"];

export const without = (object, ...names) =>
  Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));

function isSigned(value, signature, rawKey) {
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: rawKey } });
  return verify(null, Buffer.from(canonicalize(value)), key, Buffer.from(signature, "base64url"));
}

export const isCountersigned = (event, platformKey) =>
  isSigned(
    without(event, ...QUEUE_FIELDS, "platform_countersig"),
    event.platform_countersig,
    platformKey.public_key,
  );

export const isSignedBySender = (header, rawKey) =>
  isSigned(without(header, "sig"), header.sig.value, rawKey);

export const auditHash = ({ prev_hash, seq, id, ts, actor, action, subject, owners, data }) =>
  sha256(prev_hash + canonicalize({ seq, id, ts, actor, action, subject, owners, data }));
