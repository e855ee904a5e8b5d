// Shows one page, and keeps it in step with its files.

import { View } from "../../renderer/index.js";
import { isObject, messageOf } from "../../renderer/values.js";
import { read, showBindings } from "./bindings.js";
import { offerFills, refusePaste, showFills } from "./fills.js";
import { showFindings, showTrouble } from "./findings.js";
import { keepLastGood, lastGoodOf } from "./last-good.js";
import { act, closeOutdatedRequests, open, say } from "./outgoing.js";
import { choosePage, showPageOrList } from "./pages.js";
import { showRemarks } from "./remarks.js";
import { Refused, askForPage } from "./server.js";
import { part, update } from "./shell.js";

/** @import { Host } from "../../renderer/types.js" */
/** @import { PageId, Question, Snapshot } from "./server.js" */

const POLL_MS = 250;
const LIST_POLL_MS = 700;
/** Listing a folder costs far more than looking at one file. */
const POLLS_FOR_EACH_LIST = 10;
const PATIENCE_MS = 3000;
const PARAMETER = "p.";

/** @type {Question} */
const question = { played: null, pasted: [], seen: "" };
/** @type {PageId | undefined} */
let openPage;
/** @type {PageId[]} */
let allPages = [];
/** The page is gone, and no fault explains that. */
let isGone = false;
/** @type {Snapshot | undefined} The last answer that had a page, or else the last answer. */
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
    closeOutdatedRequests(snapshot?.page?.actions);
    if (snapshot) showBindings(snapshot, view);
  },
};
const view = new View(part("stage"), host);
for (const [key, value] of new URLSearchParams(location.search)) {
  if (key.startsWith(PARAMETER)) view.page.chosen.set(key.slice(PARAMETER.length), value);
}

function followSwitches() {
  part("stage").classList.toggle("outlined", part("outline", HTMLInputElement).checked);
  view.page.isAgentWorking = part("working", HTMLInputElement).checked;
  view.refresh();
  showRemarks(view);
}
part("stage").addEventListener("click", () => showRemarks(view));
part("switches").addEventListener("change", followSwitches);
// After Back, the browser restores the switches and sends no event for that.
addEventListener("pageshow", () => setTimeout(followSwitches));

/** @param {Snapshot} next */
async function show(next) {
  question.seen = next.version;
  isGone = !next.page && next.fileFaults.length === 0;
  if (isGone) closeOutdatedRequests(undefined);
  if (isGone) return;
  if (next.page) keepLastGood(openPage, next);
  // The last good page stays on show, under the faults that keep it from being current.
  const lastGood = next.page ? undefined : snapshot?.page ? snapshot : lastGoodOf(openPage);
  if (lastGood !== snapshot || !lastGood) await draw(lastGood ?? next);
  showFindings(next, !!lastGood);
}

/** @param {Snapshot} next */
async function draw(next) {
  if (next.components !== (snapshot?.components ?? null)) await loadComponents(next.components);
  // A recording that has been saved again is played whole, also after its fills were removed.
  if (snapshot && next.recording !== snapshot.recording) question.played = null;
  snapshot = next;
  host.catalog = next.catalog;
  host.isHalfWritten = !next.page?.isValid;
  view.show(next.page?.tree ?? { component: "ap:stack" });
  closeOutdatedRequests(next.page?.actions);
  followSwitches();
  part("title").textContent = next.page?.title || (openPage?.file ?? "");
  document.title = `${part("title").textContent} · agentui preview`;
  part("switches").hidden = part("tools").hidden = false;
  showBindings(next, view);
  showFills(next);
}

/** @param {string | null} version */
async function loadComponents(version) {
  try {
    const components =
      version === null ? {} : (await import(new URL(`components.js?${version}`, location.href).href)).default;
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
    const silence = "agentui preview does not answer. If you have suspended it, bring it back with fg.";
    const patience = setTimeout(() => showTrouble([silence], "server"), PATIENCE_MS);
    try {
      await catchUp();
      showTrouble([], "server");
    } catch (error) {
      showTrouble([messageOf(error)], "server");
      // One that has been started again may have other files.
      openPage = undefined;
      question.seen = "";
    }
    clearTimeout(patience);
  });
  await lastAsked;
  return snapshot;
}

/** How many of the pasted events the server has answered for. */
let answeredPastes = 0;

async function catchUp() {
  if (!openPage || isGone || polls++ % POLLS_FOR_EACH_LIST === 0) await relist();
  if (openPage) await askForChanges(openPage);
  const hasPage = !!openPage && !isGone;
  showPageOrList(allPages, hasPage);
  const notice = `The page ${JSON.stringify(openPage?.name)} is no longer there. It will show again when it is back.`;
  showTrouble(openPage && isGone ? [notice] : [], "page");
  if (!hasPage) {
    part("switches").hidden = part("tools").hidden = part("tally").hidden = true;
    update(part("remarks"), null, () => []);
    showTrouble([], "files");
  }
}

async function relist() {
  const { chosen, pages } = await choosePage();
  openPage = chosen;
  allPages = pages;
}

/** @param {PageId} page */
async function askForChanges(page) {
  const pastes = question.pasted.length;
  try {
    let answer = await askForPage(page, question);
    if (answer !== "unchanged" && !answer.page) {
      // A file that could not be read may have a page by now.
      await relist();
      answer = await askForPage(openPage ?? page, question);
    }
    answeredPastes = pastes;
    if (answer !== "unchanged") await show(answer);
  } catch (error) {
    if (!(error instanceof Refused) || pastes <= answeredPastes) throw error;
    // Every later question would hold that paste, and be refused too.
    question.pasted.length = answeredPastes;
    refusePaste(error.message);
  }
}

async function follow() {
  await ask();
  setTimeout(follow, openPage && !isGone ? POLL_MS : LIST_POLL_MS);
}

showTrouble([], "server");
offerFills(question, ask);
await follow();
