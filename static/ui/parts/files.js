import { api } from "../lib/api.js";
import { download } from "../lib/download.js";
import { html } from "../lib/preact.js";
import { url } from "../lib/url.js";
import { fileSize } from "../lib/words.js";
import { Button } from "./button.js";
import { PeerText } from "./peer-text.js";

/** @import { FileRef } from "../lib/types.js" */

/** @param {FileRef} file */
async function save({ id, name }) {
  /** @type {{ content_base64: string }} */
  const { content_base64 } = await api.get(url`/v1/attachments/${id}`);
  const binary = atob(content_base64);
  download(
    name,
    new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)),
  );
}

/** A line's files. They can be saved, and are never shown in the page. @param {{ files?: FileRef[] }} props */
export function Files({ files = [] }) {
  if (files.length === 0) return null;
  return html`
    <div class="row" role="group" aria-label="Files">
      ${files.map(
        (file) => html`
          <${Button} key=${file.id} small icon="download" onClick=${() => save(file)}>
            <span class="truncate"><${PeerText} text=${file.name} /></span>
            <span class="hint nowrap">${fileSize(file.size)}</span>
          <//>
        `,
      )}
    </div>
  `;
}
