import { FAMILIES, nameOf } from "../../exchanges/words.js";
import { plain } from "./words.js";

/** @param {import("../types.js").Data} data */
const letter = ({ capability = "" }) => `“${nameOf(capability)}”`;

/** @type {import("../types.js").Family} */
export const exchanges = {
  name: "Requests",
  sentences: {
    "pip.drafted": (data, { who, bot }) => `${who} drafted ${letter(data)} for ${bot(data.to)}`,
    "pip.sent": (data, { bot }) =>
      `${bot(data.from)} ${data.status === "queued" ? "queued" : "sent"} ${letter(data)} to ${bot(data.to)}`,
    "pip.delivered": () => "A request or answer reached a friend's server",
    "pip.failed": ({ reason }) => `A request or answer could not be delivered (${plain(reason)})`,
    "pip.refused": ({ code }) => `A signed request or answer was refused (${plain(code)})`,
    "pip.mute_lifted": ({ family }, { who }) => `${who} unmuted “${FAMILIES[family]}” for a friend`,
    "pip.key_changed": ({ epoch, custody, chain_broken }, { who }) =>
      `${who} brought in signing key ${epoch}, held ${custody === "device" ? "on a device" : "by the server"}${chain_broken ? ", in place of a lost one" : ""}`,
  },
};
