// Shows one page, and keeps it in step with its files.

import { View } from "../../renderer/index.js";
import { isObject } from "../../renderer/values.js";
import { read, showBindings } from "./bindings.js";
import { offerFills, showFills } from "./fills.js";
import { showFindings, showTrouble } from "./findings.js";
import { act, open, say } from "./outgoing.js";
import { choosePage } from "./pages.js";
import { askForPage } from "./server.js";
import { part } from "./shell.js";

/** @import { Host } from "../../renderer/types.js" */
/** @import { Question, Snapshot } from "./server.js" */

const POLL_MS = 250;
const LIST_POLL_MS = 700;
/** Listing a folder costs far more than looking at one file. */
const POLLS_FOR_EACH_LIST = 10;
const PARAMETER = "p.";

/** @type {Question} */
const question = { file: "", name: "", index: 0, count: 0, played: null, pasted: [], seen: "" };
/** @type {Snapshot | undefined} */
let snapshot;

/** @type {Host} */
const host = {
  catalog: { components: {} },
  showsFaults: true,
  // An author wants a dismissed notice back after a reload.
  dismissed: new Set(),
  read: (binding, prop, node) => (snapshot ? read(snapshot, view, binding, prop, node) : { isLoading: true }),
  act: (name, inputs, report) => act(snapshot?.page?.actions ?? {}, view.page, name, inputs, report),
  say,
  open,
  onChoice(key, value) {
    const address = new URL(location.href);
    address.searchParams.set(PARAMETER + key, value);
    history.replaceState(null, "", address);
    if (snapshot) showBindings(snapshot, view);
  },
};
const view = new View(part("stage"), host);
for (const [key, value] of new URLSearchParams(location.search)) {
  if (key.startsWith(PARAMETER)) view.page.chosen.set(key.slice(PARAMETER.length), value);
}

part("switches").addEventListener("change", () => {
  part("stage").classList.toggle("outlined", part("outline", HTMLInputElement).checked);
  view.page.isAgentWorking = part("working", HTMLInputElement).checked;
  view.refresh();
});

/** @param {Snapshot} next */
async function show(next) {
  if (next.components !== (snapshot?.components ?? null)) await loadComponents(next.components);
  snapshot = next;
  Object.assign(question, next.place, { seen: next.version });
  host.catalog = next.catalog;
  view.show(next.page?.tree ?? { component: "ap:stack" });
  part("title").textContent = next.page?.title || question.file;
  document.title = `${part("title").textContent} · agentui preview`;
  part("switches").hidden = part("tools").hidden = false;
  showFindings(next);
  showBindings(next, view);
  showFills(next);
}

/** @param {string | null} version */
async function loadComponents(version) {
  try {
    const components = version === null ? {} : (await import(`/components.js?${version}`)).default;
    if (!isObject(components)) throw new Error("its default export must be an object of render functions");
    host.components = components;
    showTrouble([], "components");
  } catch (error) {
    showTrouble([`The file of --components cannot be loaded: ${error}`], "components");
  }
}

let polls = 1;
/** One question at a time, so that no older answer can overtake a newer one. */
let lastAsked = Promise.resolve();

/** @returns {Promise<Snapshot | undefined>} */
async function ask() {
  lastAsked = lastAsked.then(async () => {
    try {
      if (!question.file || polls++ % POLLS_FOR_EACH_LIST === 0) {
        const chosen = await choosePage(question);
        if (chosen !== question) Object.assign(question, chosen ?? { file: "" }, { count: 0, seen: "" });
        if (!chosen) part("switches").hidden = part("tools").hidden = part("tally").hidden = true;
        if (!chosen) showTrouble([], "files");
      }
      const next = question.file ? await askForPage(question) : undefined;
      if (next) await show(next);
      showTrouble([], "server");
    } catch (error) {
      showTrouble([`No answer from agentui preview. Is it still running? ${error}`], "server");
      // One that has been started again may have other files.
      Object.assign(question, { file: "", seen: "" });
    }
  });
  await lastAsked;
  return snapshot;
}

async function follow() {
  await ask();
  setTimeout(follow, question.file ? POLL_MS : LIST_POLL_MS);
}

offerFills(question, ask);
await follow();
