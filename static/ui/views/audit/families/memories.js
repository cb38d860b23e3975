import { TIERS } from "../../memories/tiers.js";

/** @param {import("../types.js").Data} data */
const tierOf = ({ tier }) => TIERS[tier].name.toLowerCase();

/** @type {import("../types.js").Family} */
export const memories = {
  name: "Memories",
  sentences: {
    "memory.created": (data, { who }) => `${who} added a ${tierOf(data)} memory`,
    "memory.updated": (data, { who }) =>
      data.body_changed
        ? `${who} edited a memory, which is now ${tierOf(data)}`
        : `${who} made a memory ${tierOf(data)}`,
    "memory.forgotten": (data, { who }) => `${who} had a ${tierOf(data)} memory forgotten`,
  },
};
