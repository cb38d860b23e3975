import { html } from "./lib/preact.js";
import { Frame } from "./parts/frame.js";
import { mount } from "./parts/mount.js";
import { Gate } from "./parts/sign-in/gate.js";
import { routes } from "./routes.js";

mount(html`<${Gate}><${Frame} routes=${routes} /><//>`);
