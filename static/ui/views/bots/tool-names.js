/** What a Bot can offer at its own MCP endpoint. @type {Record<string, { name: string, does: string }>} */
export const TOOLS = {
  get_profile: {
    name: "See the profile",
    does: "Gives the Bot's names, its description and your name.",
  },
  recall: { name: "Search memories", does: "Gives the memories that you marked as shareable." },
  get_availability: {
    name: "See free times",
    does: "Gives the times when you are free, but no entries.",
  },
  leave_message: { name: "Leave a message", does: "Passes a text to your Bot." },
  propose_meeting: {
    name: "Propose a meeting",
    does: "Passes a time to your Bot, and books nothing.",
  },
};
