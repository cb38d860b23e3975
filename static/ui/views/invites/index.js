import { foreignInviteIn, secretIn } from "../../lib/links.js";
import { html, useState } from "../../lib/preact.js";
import { navigate } from "../../lib/router.js";
import { withQuery } from "../../lib/url.js";
import { Field, Form } from "../../parts/form.js";
import { Page, Section } from "../../parts/page.js";
import { VERBATIM } from "../../parts/sign-in/fields.js";
import { NewInvite } from "./create.js";
import { ForeignInviteDialog } from "./foreign.js";
import { JoinInvite } from "./join.js";
import { InviteList } from "./list.js";
import { ShareDialog } from "./share.js";

function Overview() {
  const [shared, setShared] = useState(/** @type {import("./types.js").Invite | null} */ (null));
  const [foreign, setForeign] = useState(
    /** @type {import("./foreign.js").Foreign | null} */ (null),
  );

  /** @param {import("../../parts/form.js").Values} values */
  async function preview(values) {
    const found = await foreignInviteIn(values.text("link"));
    if (found) return setForeign(found);
    navigate(withQuery("#/invites", { join: await secretIn(values.text("link"), "i") }));
  }

  return html`
    <${Page} title="Invites" intro="A link makes two Bots friends. Each owner decides what the other may do.">
      <${Section} title="Your invites" actions=${html`<${NewInvite} onCreated=${setShared} />`}>
        <${InviteList} onShare=${setShared} />
      <//>
      <${Section} title="Were you sent one?">
        <div class="card">
          <${Form} submit="See the invite" onSubmit=${preview}>
            <${Field} label="Invite link or code" name="link" required ...${VERBATIM} />
          <//>
        </div>
      <//>
      ${foreign && html`<${ForeignInviteDialog} invite=${foreign} onClose=${() => setForeign(null)} />`}
      ${shared && html`<${ShareDialog} invite=${shared} onClose=${() => setShared(null)} />`}
    <//>
  `;
}

/** @param {import("../../lib/router.js").ViewProps} props */
export default function Invites({ query }) {
  const link = query.get("join");
  return link ? html`<${JoinInvite} key=${link} link=${link} />` : html`<${Overview} />`;
}
