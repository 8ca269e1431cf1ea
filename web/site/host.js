// What the program asks of the page. src/viewer/platform/browser.rs declares these functions.

import { element, offer } from "./dom.js";
import { startRecovery } from "./recovery.js";

export { download } from "./dom.js";
export { removeDraft, storeDraft } from "./recovery.js";

/** @typedef {import("./dom.js").Program} Program */

/** The most bytes that may be picked or dropped at once. */
const MOST_FILE_BYTES = 64 * 2 ** 20;

const world = element("world", HTMLCanvasElement);
const cover = element("cover", HTMLElement);
const picker = element("files", HTMLInputElement);

/** The settings as a query, and whether the address has yet to follow a change in them. */
const settings = { query: /** @type {string | undefined} */ (undefined), isPending: false };

let hasUnsavedEdits = false;
addEventListener("beforeunload", (event) => hasUnsavedEdits && event.preventDefault());

/** @type {Program} */
let program;

export const canvas = () => world;
export const query = () => location.search.slice(1);
export const userAgent = () => navigator.userAgent;
export const pixelRatio = () => devicePixelRatio;
export const hasCoarsePointer = () => matchMedia("(pointer: coarse)").matches;
export const pickFiles = () => picker.click();

// Safari shows the picker only from within the handler of a click or a key, and the program hears of those a frame
// later. So a clear button lies over the one that the program draws.
const opener = element("open", HTMLButtonElement);
opener.addEventListener("click", pickFiles);
opener.addEventListener("mousedown", (event) => event.preventDefault());

/**
 * @param {Float32Array} box Its left, top, width and height, or nothing if it cannot be clicked.
 * @param {string} tooltip
 */
export function placeOpenButton(box, tooltip) {
  const [left, top, width, height] = [...box].map((length) => `${length}px`);
  Object.assign(opener.style, { left, top, width, height });
  Object.assign(opener, { hidden: box.length === 0, title: tooltip });
}

/** Uncovers the world. */
export function ready() {
  cover.hidden = !cover.classList.contains("failed");
  world.focus();
}

/**
 * Covers the world with a message. The first one stays, since later ones only follow from it.
 * @param {string} message
 */
export function fail(message) {
  if (cover.classList.contains("failed")) return;
  cover.classList.add("failed");
  element("status", HTMLElement).textContent = message;
  element("progress", HTMLElement).hidden = true;
  cover.hidden = false;
}

world.addEventListener("webglcontextlost", () =>
  fail("The browser has taken the graphics device away. Reload the page."),
);

function address() {
  const url = new URL(location.href);
  url.search = settings.query ?? "";
  return url.href;
}

/**
 * Puts right an address that asks for something else than is shown.
 * @param {string} query
 */
export function replaceQuery(query) {
  settings.query = query;
  history.replaceState(null, "", address());
}

/**
 * Keeps the title and the address true. Until a setting changes, the address stays as it came.
 * @param {string} name
 * @param {string} query
 * @param {boolean} isUnsaved
 */
export function showScene(name, query, isUnsaved) {
  hasUnsavedEdits = isUnsaved;
  if (document.title !== `carom: ${name}`) document.title = `carom: ${name}`;
  follow(query);
}

/** @param {string} query */
function follow(query) {
  const isFirst = settings.query === undefined;
  if (settings.query === query) return;
  settings.query = query;
  if (isFirst || settings.isPending) return;
  // Browsers limit how often the address may change, and a slider changes it in every frame.
  settings.isPending = true;
  setTimeout(() => {
    settings.isPending = false;
    history.replaceState(null, "", address());
  }, 400);
}

/** @param {string} query */
export async function copyLink(query) {
  follow(query);
  try {
    await navigator.clipboard.writeText(address());
    program.announce(
      `The link is copied.${hasUnsavedEdits ? " It does not hold your edits: Save scene keeps those." : ""}`,
    );
  } catch {
    history.replaceState(null, "", address());
    program.announce("The browser keeps this page from the clipboard. Copy the link from the address bar.");
  }
}

/**
 * Offers a part of what was just drawn as a PNG.
 * @param {string} name
 * @param {number} left
 * @param {number} top
 * @param {number} width
 * @param {number} height
 */
export function downloadCanvas(name, left, top, width, height) {
  const part = Object.assign(document.createElement("canvas"), { width, height });
  part.getContext("2d")?.drawImage(world, -left, -top);
  part.toBlob((blob) => (blob ? offer(name, blob) : program.announce("The browser could not make the picture.")));
}

/**
 * Hands over the files that are picked or dropped. Of several, the scene file is opened, and the others are its tables.
 * @param {Program["open"]} open
 * @param {Program["announce"]} announce
 * @param {Program["complain"]} complain
 */
export function listenForFiles(open, announce, complain) {
  program = { open, announce, complain };
  startRecovery(program);
  const take = async (/** @type {File[]} */ files) => {
    const main = files.find((file) => /\.toml$/i.test(file.name)) ?? files[0];
    if (main === undefined) return;
    try {
      const bytes = files.reduce((sum, file) => sum + file.size, 0);
      if (bytes > MOST_FILE_BYTES) throw new Error(`a tab opens up to ${MOST_FILE_BYTES / 2 ** 20} MiB at once`);
      const contents = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
      const names = files.map((file) => file.name);
      open(main.name, names, contents, false);
    } catch (error) {
      complain(`${main.name} cannot be read: ${error instanceof Error ? error.message : error}`);
    }
    world.focus();
  };
  picker.addEventListener("change", async () => {
    await take([...(picker.files ?? [])]);
    // Or picking the same file again, once it is edited, would be no change.
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])]);
  });
}

// The window's code takes every key for itself, so those that the browser needs are kept from it.
addEventListener(
  "keydown",
  (event) => {
    if ((event.ctrlKey || event.metaKey) && /^o$/i.test(event.key)) {
      event.preventDefault();
      pickFiles();
    }
    const isShortcut =
      (event.ctrlKey || event.metaKey || event.altKey) && !/^([zysa]|control|meta|shift)$/i.test(event.key);
    if (isShortcut || /^F([2-9]|1\d)$/.test(event.key)) event.stopPropagation();
  },
  { capture: true },
);
