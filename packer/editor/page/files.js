// The buttons that open, save and download.

import { byId } from "../../pictures/web/elements.js";
import { download } from "../../pictures/web/saving.js";
import { button, notify, reporting } from "./controls.js";
import { ChangedOnDisk, call } from "./server.js";
import * as store from "./store.js";

const BURRTOOLS = ".xmpuzzle";
const suffixOf = (name) => name.match(/\.[^.]*$/)?.[0].toLowerCase() ?? "";

let opened; // what the server said when the page began
let lastSave = Promise.resolve();

export function setUpFiles(given) {
  opened = given;
  byId("save").hidden = !opened.hasFile;
  byId("open").hidden = opened.hasFile;
  byId("download-toml").classList.toggle("primary", !opened.hasFile);
  byId("save").addEventListener("click", saveInTurn);
  byId("revert").addEventListener("click", reporting(revert));
  byId("open").addEventListener("click", () => byId("chooser").click());
  byId("chooser").addEventListener("change", reporting(upload, "not opened: "));
  byId("download-toml").addEventListener("click", downloader(".toml"));
  byId("download-xmpuzzle").addEventListener("click", downloader(BURRTOOLS));
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    byId(opened.hasFile ? "save" : "download-toml").click();
  });
  window.addEventListener("beforeunload", (event) => {
    if (store.isInDanger()) event.preventDefault();
  });
  store.watch(showName);
}

/** Say that unsaved work is back, and offer any that other tabs have left. */
export async function tellOfKeptWork(isBack) {
  const others = await store.otherWork();
  const back = isBack ? "Your unsaved changes are back. Revert discards them. " : "";
  if (!others.length) return notify(back.trim());
  const show = async () => {
    store.switchTo(others.at(-1)); // the oldest, so that all come round in turn
    await tellOfKeptWork(true);
  };
  const tabs = others.length > 1 ? `${others.length} other tabs have` : "Another tab has";
  const offer = button("other-work", "Switch to those", reporting(show));
  notify(`${back}${tabs} left unsaved changes.`, offer);
}

/** A file that came through the browser is kept in the design, as `upload`. */
function fileName() {
  return store.design().upload?.name ?? opened.name;
}

function showName() {
  byId("name").textContent = fileName();
  document.title = `${store.isUnsaved() ? "• " : ""}${fileName()} – packer`;
  byId("saved").textContent = savedInWords();
}

function savedInWords() {
  if (store.isInDanger()) return "The browser cannot keep these changes: save soon";
  if (!opened.hasFile) return store.isUnsaved() ? "Kept in this browser only" : "";
  if (store.isUnsaved()) return "Unsaved changes";
  return store.version() === null ? "New file" : "Saved";
}

/** Each save needs the version that the one before it has written. */
function saveInTurn() {
  lastSave = lastSave.then(reporting(save, "not saved: "));
}

async function save() {
  const design = store.design();
  try {
    const { version } = await call("save", { design, version: store.version() });
    store.markSaved(design, version);
  } catch (error) {
    if (!(error instanceof ChangedOnDisk)) throw error;
    notify(
      `Not saved: ${error.message}. If you load it, Undo brings your version back.`,
      button("keep-mine", "Download my version", downloader(suffixOf(opened.name))),
      button("load-theirs", "Load the file", reporting(revert)),
    );
    byId("keep-mine").focus();
  }
}

async function revert() {
  const { design, version, fault } = await call("open");
  if (fault) throw new Error(`the file cannot be read: ${fault}`);
  store.markSaved(design, version);
  store.replace(design);
}

async function upload() {
  const [file] = byId("chooser").files;
  if (!file) return;
  const content = toBase64(await file.arrayBuffer());
  byId("chooser").value = ""; // so that the same file can be chosen again
  const { design } = await call("upload", { suffix: suffixOf(file.name), content });
  store.replace({ ...design, upload: { name: file.name, content } });
}

function downloader(suffix) {
  return reporting(async () => {
    const design = store.design();
    const isOwnKind = suffixOf(fileName()) === suffix;
    const before = isOwnKind ? design.upload?.content : null;
    const { content } = await call("download", { design, suffix, content: before });
    const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
    download(new Blob([bytes]), fileName().replace(/\.(toml|xmpuzzle)$/i, "") + suffix);
  }, "not downloaded: ");
}

function toBase64(buffer) {
  return btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));
}
