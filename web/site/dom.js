// What the parts of the page share.

/**
 * What the page may ask of the program, once that has started.
 * @typedef {object} Program
 * @property {(main: string, names: string[], contents: Uint8Array[], isDraft: boolean) => void} open
 * @property {(text: string) => void} announce Shows a line of text over the world.
 * @property {(text: string) => void} complain
 */

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function offer(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} contents
 */
export function download(name, contents) {
  offer(name, new Blob([contents], { type: "application/octet-stream" }));
}
