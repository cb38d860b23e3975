// babot/1 as docs/pip.md gives it, on Node's crypto and `canonicalize` alone.

import assert from "node:assert/strict";
import * as crypto from "node:crypto";
import canonicalize from "canonicalize";

/** What RFC 8410 puts before the 32 bytes of a private key. */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export const canonicalBytes = (value) => Buffer.from(canonicalize(value));
const hashOf = (body) => crypto.createHash("sha256").update(canonicalBytes(body)).digest();
export const randomName = () => crypto.randomBytes(16).toString("base64url");

export function newKey(seed = crypto.randomBytes(32)) {
  const der = Buffer.concat([PKCS8_PREFIX, seed]);
  const privateKey = crypto.createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  return {
    publicKey: privateKey.export({ format: "jwk" }).x,
    sign: (bytes) => crypto.sign(null, bytes, privateKey).toString("base64url"),
  };
}

export function verifies(publicKey, bytes, signature) {
  const key = { key: { kty: "OKP", crv: "Ed25519", x: publicKey }, format: "jwk" };
  return crypto.verify(null, bytes, key, Buffer.from(signature, "base64url"));
}

export function seal(key, body) {
  const hash = hashOf(body);
  const signature = key.sign(hash);
  return { body, body_hash: hash.toString("hex"), signature, signer_public_key: key.publicKey };
}

/** A fresh envelope under the key of one epoch. `fields` adds to its body, or replaces. */
export const stamp = ({ key, epoch }, fields) =>
  seal(key, {
    protocol: "babot/1",
    version: "1.0.0",
    id: randomName(),
    key_epoch: epoch,
    nonce: randomName(),
    issued_at: new Date().toISOString(),
    ...fields,
  });

/** The body of an envelope, which the key of its epoch in `history` must have signed. */
export function open({ body, body_hash, signature, signer_public_key }, history) {
  assert.equal(body.protocol, "babot/1");
  assert.match(body.version, /^1\.\d/);
  assert.equal(body_hash, hashOf(body).toString("hex"));
  assert.equal(signer_public_key, history.find(({ epoch }) => epoch === body.key_epoch).public_key);
  assert.ok(verifies(signer_public_key, hashOf(body), signature), "the signature does not hold");
  return body;
}

/** The word of one epoch's key that `next`, on a device, comes after it. */
export function attest({ key, epoch, ownerId }, next, issuedAt = new Date().toISOString()) {
  const body = {
    type: "pip.rotation",
    owner_id: ownerId,
    from_epoch: epoch,
    to_epoch: epoch + 1,
    new_public_key: next.publicKey,
    custody: "device",
    issued_at: issuedAt,
  };
  return { body, signature: key.sign(canonicalBytes(body)) };
}

function vouches(last, { epoch, public_key, custody, attestation }) {
  if (!attestation) return false;
  const { body, signature } = attestation;
  return (
    body.type === "pip.rotation" &&
    body.from_epoch === last.epoch &&
    body.to_epoch === epoch &&
    epoch === last.epoch + 1 &&
    body.new_public_key === public_key &&
    body.custody === custody &&
    verifies(last.public_key, canonicalBytes(body), signature)
  );
}

/** The epochs of `history` for which the key before does not vouch. */
export const breaksIn = (history) =>
  history
    .slice(1)
    .filter((next, before) => !vouches(history[before], next))
    .map(({ epoch }) => epoch);
