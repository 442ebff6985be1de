// The user's own scripts and their data files, kept in this browser. The worker is given only the open script's.

const PREFIX = "bayesdsl script ";

export const newId = () => `${PREFIX}${Date.now()} ${Math.random().toString(36).slice(2)}`;

/** The latest first. A browser that allows no storage has none. */
export function savedScripts() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ids.map((id) => ({ ...JSON.parse(localStorage.getItem(id)), id })).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export const saveScript = ({ id, name, text }) =>
  localStorage.setItem(id, JSON.stringify({ name, text, time: Date.now() }));

async function inFileStore(mode, action) {
  const opening = indexedDB.open("bayesdsl");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  return new Promise((resolve, reject) => {
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", mode);
      const request = action(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const savedFiles = async (id) => (await inFileStore("readonly", (store) => store.get(id))) ?? [];

export const saveFiles = ({ id, files }) => inFileStore("readwrite", (store) => store.put(files, id));

export async function deleteScript(id) {
  localStorage.removeItem(id);
  await inFileStore("readwrite", (store) => store.delete(id));
}
