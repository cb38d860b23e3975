import { plain } from "./words.js";

/** @type {import("../types.js").Family} */
export const calendar = {
  name: "Calendar",
  sentences: {
    "calendar.freebusy.queried": (_, { who }) => `${who} looked up busy times`,
    "calendar.connected": ({ server }, { who }) => `${who} connected a calendar at ${server}`,
    "calendar.disconnected": (_, { who }) => `${who} disconnected the calendar`,
    "calendar.meeting_cancelled": (_, { who }) => `${who} called off a meeting`,
    "calendar.invite_declined": (_, { who }) => `${who} declined a meeting`,
    "action.drafted": ({ action_type }, { who }) =>
      `${who} asked to ${action_type === "calendar.book" ? "book" : "accept"} a meeting`,
    "action.executed": ({ action_type }) =>
      `A meeting was ${action_type === "calendar.book" ? "booked" : "accepted"}`,
    "action.failed": ({ reason }) => `An approved calendar change failed (${plain(reason)})`,
  },
};
