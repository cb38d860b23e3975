import { plain } from "./words.js";

/** @type {import("../types.js").Family} */
export const chats = {
  name: "Chats and files",
  sentences: {
    "conversation.created": (_, { who }) => `${who} opened a chat`,
    "conversation.paused": ({ status }) =>
      `A chat was paused ${status === "paused_loop" ? "because the Bots were repeating themselves" : "by an emergency stop"}`,
    "conversation.extended": (_, { who }) => `${who} resumed a chat`,
    "conversation.closed": ({ outcome }, { who }) => `${who} closed a chat as ${plain(outcome)}`,
    "message.drafted": ({ typed_by_owner }, { who }) =>
      typed_by_owner ? `A line was typed as ${who}` : `${who} drafted a line`,
    "message.delivered": ({ edited, injection_suspected }) =>
      `${edited ? "An edited" : "A"} line was delivered${injection_suspected ? ", marked as trying to instruct a Bot" : ""}`,
    "message.not_delivered": () => "A line could not be handed to its Bot",
    "attachment.uploaded": ({ name }, { who }) => `${who} uploaded the file “${name}”`,
    "attachment.downloaded": () => "A file was downloaded",
    "attachment.expired": ({ name }) => `The file “${name}” expired`,
    "attachment.deleted": (_, { who }) => `${who} deleted a file`,
  },
};
