import { html } from "../lib/preact.js";

/** @param {{ link: string }} props an invite or room link of this server */
export const QrCode = ({ link }) => html`
  <img class="qr-code" src="/qr${new URL(link).pathname}" alt="QR code of the link" width="224" height="224" />
`;
