// The fields that making a room and changing it share.

import { html } from "../../lib/preact.js";
import { Field } from "../../parts/form.js";

const DEFAULT_SIZE = 256;

/** @param {{ room?: import("./types.js").Room }} props */
export const RoomFields = ({ room }) => html`
  <${Field} label="Name" name="name" maxlength="60" defaultValue=${room?.name ?? ""} required=${!room || room.name !== null} />
  <${Field} label="Topic (optional)" name="topic" maxlength="500" defaultValue=${room?.topic ?? ""} />
  <${Field} label="Most members" name="size" type="number" min="2" defaultValue=${room?.max_members ?? DEFAULT_SIZE} required />
`;

/** @param {import("../../parts/form.js").Values} values */
export const roomFieldsOf = (values) => ({
  name: values.text("name") || undefined,
  topic: values.text("topic") || null,
  max_members: values.number("size"),
});
