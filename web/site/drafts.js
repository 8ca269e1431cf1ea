// The browser's store of drafts: snapshots of unsaved work, one for each tab that has or had some.

/**
 * @typedef {object} Draft
 * @property {string} id Of the tab that made it.
 * @property {number} time In milliseconds since 1970.
 * @property {string} scene What was edited.
 * @property {string} name Its name as a file.
 * @property {Uint8Array<ArrayBuffer>} contents
 */

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function connect() {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("carom");
    request.onupgradeneeded = () => request.result.createObjectStore("drafts", { keyPath: "id" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  return database;
}

/**
 * Does all of `work` or none of it, and gives the result of the request that it returns.
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
async function transact(work) {
  const begin = async () => (await connect()).transaction("drafts", "readwrite");
  const transaction = await begin().catch(() => {
    // iOS closes the connection of a tab that has been in the background.
    database = undefined;
    return begin();
  });
  const request = work(transaction.objectStore("drafts"));
  // The tab may be gone before it would commit by itself.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * The newest first.
 * @returns {Promise<Draft[]>}
 */
export async function list() {
  return (await transact((store) => store.getAll())).sort((a, b) => b.time - a.time);
}

/**
 * @param {Draft} draft
 * @param {Draft} [replaced] One that it takes the place of.
 */
export function put(draft, replaced) {
  return transact((store) => {
    if (replaced) store.delete(replaced.id);
    return store.put(draft);
  });
}

/** @param {string} id */
export function remove(id) {
  return transact((store) => store.delete(id));
}
