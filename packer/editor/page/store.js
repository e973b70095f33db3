// The design, its undo, and keeping both over a reload. A design is never changed in place.

import { beginKeeping, forget, keep, leftRecords, setAside } from "./keeping.js";
import { upgraded } from "./upgrading.js";

const MOST_STEPS = 200;
const MOST_STEPS_KEPT = 20; // over a reload, in each direction

const watchers = [];
let typedField = null; // whose keystrokes make one step together
let isKept = true; // the browser holds the latest design
let about; // what the server said when the page began
// `saved` is the design as its file has it, and `version` names that file's content.
let state = { design: null, past: [], future: [], saved: null, version: null };

export const design = () => state.design;
export const version = () => state.version;
export const canUndo = () => state.past.length > 0;
export const canRedo = () => state.future.length > 0;
export const isUnsaved = () => hasUnsavedWork(state);
export const isInDanger = () => !(isKept && about.isPortLasting) && isUnsaved();

export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

export function watch(watcher) {
  watchers.push(watcher);
}

function hasUnsavedWork(some) {
  return !same(some.design, some.saved);
}

/** Start from what the server has opened. Returns whether unsaved work has taken its place. */
export async function begin(opened) {
  about = opened;
  const own = await beginKeeping(opened.identity);
  // Unsaved work keeps the version that it began from, so that a save notices a newer file.
  const goesOn = own && (hasUnsavedWork(own.state) || own.state.version === opened.version);
  const [latest] = await otherWork();
  const record = goesOn ? own : latest;
  state = { ...state, design: opened.design, saved: opened.design, version: opened.version };
  if (record) adopt(record);
  else changed(null);
  return isUnsaved();
}

/** The records of the unsaved work that closed tabs have left. Their other records are deleted. */
export async function otherWork() {
  const records = await leftRecords();
  const isNeeded = (record) =>
    hasUnsavedWork(record.state) && !same(record.state.design, state.design);
  for (const record of records) if (!isNeeded(record)) forget(record);
  return records.filter(isNeeded);
}

/** Go on with another tab's work. This tab's own stays kept. */
export function switchTo(record) {
  if (isUnsaved() && !isKept) throw new Error("the browser cannot keep your changes; save them");
  if (isUnsaved()) setAside();
  adopt(record);
}

function adopt(record) {
  state = upgraded(record, about.name);
  forget(record); // first, since the browser may have room for it only once
  changed(null);
}

/** Make one step: `edit` changes a copy of the design. `field` is the id of one being typed in. */
export function change(edit, field = null) {
  const next = structuredClone(state.design);
  edit(next);
  replace(next, field);
}

export function replace(next, field = null) {
  if (same(next, state.design)) return;
  if (field === null || field !== typedField) {
    state.past = [...state.past, state.design].slice(-MOST_STEPS);
  }
  state = { ...state, design: next, future: [] };
  changed(field);
}

export function undo() {
  if (canUndo()) step(state.past, state.future);
}

export function redo() {
  if (canRedo()) step(state.future, state.past);
}

export function markSaved(saved, newVersion) {
  state = { ...state, saved, version: newVersion };
  changed(null);
}

/** Set a key of a puzzle or an entry. `undefined` takes it out. */
export function setKey(keys, key, value) {
  if (value === undefined) delete keys[key];
  else keys[key] = value;
}

function step(from, to) {
  to.push(state.design);
  state.design = from.pop();
  changed(null);
}

function changed(field) {
  typedField = field;
  keepState();
  tellWatchers();
}

function tellWatchers() {
  for (const watcher of watchers) watcher({ typing: typedField !== null });
}

function keepState() {
  const latest = (steps) => steps.slice(-MOST_STEPS_KEPT);
  const withUndo = { ...state, past: latest(state.past), future: latest(state.future) };
  isKept = keep(withUndo) || keep({ ...state, past: [], future: [] });
}
