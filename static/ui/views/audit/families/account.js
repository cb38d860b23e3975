import { list } from "../../../lib/words.js";
import { plain } from "./words.js";

/** @type {Record<string, string>} */
const SETTINGS = {
  display_name: "your name",
  timezone: "the time zone",
  notify_bot_id: "the Bot that is told of cards",
  quiet_start: "the quiet hours",
  quiet_end: "the quiet hours",
  sensitive_terms: "the sensitive terms",
  auto_approve_face_rooms: "auto-approve in rooms",
  auto_share_availability: "auto-share of free times",
  decisions: "where you decide",
};

/** @type {import("../types.js").Family} */
export const account = {
  name: "Account",
  sentences: {
    "platform.started": () => "The server started",
    "platform.master_key_rotated": (_, { who }) => `${who} replaced the master key`,
    "platform.audit_accepted": (_, { who }) => `${who} accepted the audit log as it stood`,
    "signup_code.created": (_, { who }) => `${who} made a sign-up code`,
    "signup_code.revoked": (_, { who }) => `${who} revoked a sign-up code`,
    "owner.registered": () => "This account was opened",
    "owner.login": (_, { who }) => `${who} logged in`,
    "owner.logout": (_, { who }) => `${who} ended a login`,
    "owner.settings_updated": ({ fields }, { who }) =>
      `${who} set ${list(fields.map((field) => SETTINGS[field] ?? plain(field)))}`,
    "owner.password_changed": (_, { who }) => `${who} changed the password`,
    "owner.recovery_codes_replaced": (_, { who }) => `${who} got new recovery codes`,
    "owner.recovered": () => "A recovery code was used to set a new password",
    "owner.deleted": (_, { who }) => `${who} deleted the account`,
    "owner.suspended": (_, { who }) => `${who} suspended the account`,
    "owner.reinstated": (_, { who }) => `${who} ended the suspension`,
    "owner.password_reset": (_, { who }) => `${who} reset the password`,
    "connector_token.created": ({ label }, { who }) => `${who} made the connector token “${label}”`,
    "connector_token.revoked": ({ label }, { who }) =>
      `${who} revoked the connector token “${label}”`,
    "connector_token.reused": ({ label }) =>
      `The server revoked the connector token “${label}”: a spent code or refresh token came back, so it may have been copied`,
  },
};
