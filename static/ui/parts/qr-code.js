import { html } from "../lib/preact.js";

/**
 * @param {object} props
 * @param {string} props.link an invite or room link of this server, or its path
 * @param {import("../lib/preact.js").Children} [props.children] a caption
 */
export const QrCode = ({ link, children }) => html`
  <figure class="qr-code">
    <img src="/qr${new URL(link, location.href).pathname}" alt="QR code of the link" width="208" height="208" />
    ${children && html`<figcaption class="hint">${children}</figcaption>`}
  </figure>
`;
