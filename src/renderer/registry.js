// The render function of each built-in component.

import { chart } from "./components/chart.js";
import * as content from "./components/content.js";
import * as controls from "./components/controls.js";
import * as embeds from "./components/embeds.js";
import * as forms from "./components/forms.js";
import * as layout from "./components/layout.js";
import { hook, page, steps } from "./components/page.js";
import * as status from "./components/status.js";
import { table } from "./components/table.js";
import { h } from "./dom.js";
import { text } from "./values.js";

/** @import { Render } from "./types.js" */

/** @type {Record<string, Render>} */
export const registry = {
  "oap:page": page,
  "oap:generative": hook,
  "ap:steps": steps,
  "ap:stack": layout.stack,
  "ap:grid": layout.grid,
  "ap:card": layout.card,
  "ap:tabs": layout.tabs,
  "ap:collapsible": layout.collapsible,
  "ap:heading": content.heading,
  "ap:text": content.paragraph,
  "ap:markdown": content.markdown,
  "ap:metric": content.metric,
  "ap:badge": content.badge,
  "ap:alert": status.alert,
  "ap:error": status.error,
  "ap:empty": status.empty,
  "ap:skeleton": status.skeleton,
  "ap:status": status.status,
  "ap:progress": status.progress,
  "ap:table": table,
  "ap:chart": chart,
  "ap:select": controls.select,
  "ap:daterange": controls.dateRange,
  "ap:button": controls.button,
  "ap:notice": controls.notice,
  "ap:form": forms.form,
  "ap:question": forms.question,
  "ap:raw_html": embeds.rawHtml,
  "ap:session_view": embeds.sessionView,
  "ap:chat": embeds.chat,
  "ap:agentlink": embeds.agentLink,
  "ap:attachment": embeds.attachment,
};

/**
 * For a component that the catalog has and no function renders.
 * @type {Render}
 */
export function propsCard(props, { node, children }) {
  const entries = Object.entries(props).flatMap(([name, value]) => [
    h("dt", {}, name),
    h("dd", {}, text(value, JSON.stringify(value))),
  ]);
  const title = h("p", { class: "au-eyebrow" }, node.component);
  return h("div", { class: "au-card" }, title, h("dl", { class: "au-pairs" }, entries), children);
}
