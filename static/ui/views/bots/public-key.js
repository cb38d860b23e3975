// An Ed25519 public key, in the forms that tools print it.

import { html } from "../../lib/preact.js";
import { Field } from "../../parts/form.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";

/** The 12 bytes before the key in a PEM file. They fill whole base64 digits, so can be cut as text. */
const SPKI_PREFIX = /^MCowBQYDK2VwAyEA/;

/** @param {string} hex */
const hexToBase64 = (hex) =>
  btoa(hex.replaceAll(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))));

/** The key's 32 bytes in base64url, from that, base64, hex or PEM. @param {string} pasted */
function base64url(pasted) {
  if (pasted.includes("PRIVATE KEY")) {
    throw new Error("That is a private key, and it was not sent. Paste the public one.");
  }
  const bare = pasted.replaceAll(/-----(BEGIN|END) PUBLIC KEY-----|[\s=]/g, "");
  const base64 = /^[\da-f]{64}$/i.test(bare) ? hexToBase64(bare) : bare.replace(SPKI_PREFIX, "");
  const key = base64.replaceAll("+", "-").replaceAll("/", "_").replace("=", "");
  if (!/^[\w-]{43}$/.test(key)) {
    throw new Error("That is not an Ed25519 public key. Paste it as PEM, base64 or hex.");
  }
  return key;
}

/** What `KeyFields` holds. @param {import("../../parts/form.js").Values} values */
export const pastedKey = (values) => ({
  kid: values.text("kid"),
  value: base64url(values.text("public_key")),
});

/** @param {{ kid: string }} props */
export const KeyFields = ({ kid }) => html`
  <${Field} as="textarea" label="Public key" name="public_key" hint="Ed25519, as PEM, base64 or hex." required ...${VERBATIM} />
  <${Field} label="Key name" name="kid" defaultValue=${kid} hint="The Bot names this key in what it signs." maxlength="64" required ...${VERBATIM} />
`;
