// Keeping the state of store.js in the browser, over a reload and after its tab is closed.
//
// Each page writes a *record* under a key of its own, so no tab overwrites another's work. While it
// is open it holds a lock, which tells the other tabs that its record is in use.

let prefix; // of the keys of this puzzle's records
let ownKey;

const newKey = () => `${prefix} ${crypto.randomUUID()}`;

/** A tab of an earlier `packer edit` has another address. It cannot save, so its work is free. */
const lockOf = (key) => `${location.pathname} ${key}`;

/** Returns the record that this tab had before it was reloaded, or null. */
export async function beginKeeping(identity) {
  prefix = `packer edit ${identity}`;
  ownKey = newKey();
  navigator.locks.request(lockOf(ownKey), () => new Promise(() => {})).catch(() => {});
  addEventListener("pagehide", () => {
    const record = recordAt(ownKey);
    if (record) keep(record.state); // so that the tab which is closed last comes back first
  });
  const formerKey = attempt(() => sessionStorage.getItem(prefix));
  const record = formerKey && recordAt(formerKey);
  attempt(() => sessionStorage.setItem(prefix, ownKey));
  if (!record) return null;
  // A tab that was duplicated shares its past with one that is still open.
  return { ...record, isInUse: (await heldLocks()).includes(lockOf(formerKey)) };
}

/** The records of tabs that have been closed, with the latest first. */
export async function leftRecords() {
  const held = await heldLocks();
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const isLeft = (key) => key.startsWith(prefix) && key !== ownKey && !held.includes(lockOf(key));
  const records = keys.filter(isLeft).map(recordAt).filter(Boolean);
  return records.sort((one, other) => other.time - one.time);
}

/** Returns whether the browser has taken it. */
export function keep(state) {
  const text = JSON.stringify({ ...state, time: Date.now() });
  return attempt(() => localStorage.setItem(ownKey, text)) !== null;
}

/** Move this page's record to another key, as if it were that of a closed tab. */
export function setAside() {
  const text = localStorage.getItem(ownKey);
  localStorage.removeItem(ownKey);
  localStorage.setItem(newKey(), text);
}

export function forget(record) {
  if (!record.isInUse) attempt(() => localStorage.removeItem(record.key));
}

function recordAt(key) {
  const stored = attempt(() => JSON.parse(localStorage.getItem(key)));
  if (!stored) return null;
  const { time = 0, ...state } = stored;
  return { key, time, state };
}

async function heldLocks() {
  const answer = await navigator.locks.query().catch(() => ({ held: [] }));
  return answer.held.map((lock) => lock.name);
}

/** Returns null if the action fails. A storage may be full, or forbidden. */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
