// Keeps this tab's unsaved work, and gives back that of tabs which have closed or lost their graphics device.

import { download, element } from "./dom.js";
import * as drafts from "./drafts.js";

/** It is on the cover, which shows once the program has stopped. */
const rescue = element("rescue", HTMLButtonElement);
const tabId = crypto.getRandomValues(new Uint32Array(4)).join("-");
/** @type {drafts.Draft | undefined} */
let ownDraft;
/**
 * Another tab's, which stays in the store until this tab has opened it and stored it as its own.
 * @type {drafts.Draft | undefined}
 */
let restoredDraft;
let hasWarnedOfStorage = false;
/** @type {import("./dom.js").Program} */
let program;

/**
 * Offers what other tabs have left.
 * @param {typeof program} started
 */
export function startRecovery(started) {
  program = started;
  // Without storage there is nothing to offer, and the first edit says so.
  drafts.list().then(offerDrafts, () => {});
}

/**
 * Keeps this tab's unsaved work.
 * @param {string} scene
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} contents
 */
export function storeDraft(scene, name, contents) {
  const replaced = restoredDraft?.name === scene ? restoredDraft : undefined;
  // The other tab may still be open, and store newer work under the same id.
  if (replaced) restoredDraft = { ...replaced, id: tabId };
  ownDraft = { id: tabId, time: Date.now(), scene: replaced?.scene ?? scene, name, contents };
  rescue.hidden = false;
  drafts.put(ownDraft, replaced).catch(() => {
    if (!hasWarnedOfStorage) program.complain("This browser cannot keep your edits. Use Save scene before you leave.");
    hasWarnedOfStorage = true;
  });
}

export function removeDraft() {
  ownDraft = undefined;
  rescue.hidden = true;
  // If this fails, a draft is only offered once more than it need be.
  drafts.remove(tabId).catch(() => {});
}

rescue.addEventListener("click", () => ownDraft && download(ownDraft.name, ownDraft.contents));

/**
 * Offers the first, and the next if that is discarded.
 * @param {drafts.Draft[]} others
 */
function offerDrafts([draft, ...rest]) {
  element("draft", HTMLElement).hidden = draft === undefined;
  if (draft === undefined) return element("world", HTMLElement).focus();
  const when = new Date(draft.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  element("draft-text", HTMLElement).textContent = `You have unsaved edits to ${draft.scene}, from ${when}.`;
  element("later", HTMLElement).onclick = () => offerDrafts([]);
  element("discard", HTMLElement).onclick = () => drafts.remove(draft.id).finally(() => offerDrafts(rest));
  element("restore", HTMLElement).onclick = () => {
    restoredDraft = draft;
    program.open(draft.name, [draft.name], [draft.contents], true);
    offerDrafts([]);
  };
}
