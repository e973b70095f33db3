// The search that follows each change: its figures, its progress, and the button that stops it.

import { byId, html } from "../../pictures/web/elements.js";
import { numberOf, sentence } from "./controls.js";
import { addPacking, clearPackings, retirePackings, showPacking } from "./packings.js";
import { search } from "./server.js";
import * as store from "./store.js";

const TYPING_PAUSE = 120; // milliseconds after a keystroke, before the search starts
const QUICK = 250; // milliseconds for which the old answer stays, so that nothing flickers
const NO_REASON = "the search has tried every way, and none fits";
const FIGURES = {
  distinct: ["distinct", "Packings that differ however they are turned or mirrored"],
  raw: ["raw", "All packings, with their turned and mirrored copies"],
  partitions: ["partitions", "Ways to share the pieces among the sub-frames"],
};
const SECONDS_OF_UNIT = { year: 31_557_600, day: 86_400, hour: 3600, minute: 60, second: 1 };

let searched = null; // the design of the latest search
let running = null; // its AbortController, until it has ended
let pause;

export function setUpResults() {
  byId("stop").addEventListener("click", () => (running ? stop() : begin()));
  store.watch(({ typing }) => {
    if (store.design() === searched) return;
    searched = store.design();
    running?.abort();
    retirePackings();
    setState("waiting");
    clearTimeout(pause);
    pause = setTimeout(begin, typing ? TYPING_PAUSE : 0);
  });
}

/** One of waiting, searching, stopped and done. The style sheet shows what belongs to each. */
function setState(state) {
  byId("results").dataset.state = state;
  byId("stop").textContent = state === "stopped" ? "Search again" : "Stop";
}

function stop() {
  running?.abort();
  running = null;
  showWords("Stopped", "The count is not known.");
  setState("stopped");
}

async function begin() {
  const controller = new AbortController();
  const { signal } = controller;
  running = controller;
  const seen = { packing: false, end: false };
  const slow = setTimeout(() => signal.aborted || seen.end || showSearching(seen), QUICK);
  try {
    for await (const message of search(searched, signal)) {
      if (signal.aborted) return;
      take(message, seen);
    }
    if (!seen.end) stop();
  } catch (error) {
    if (signal.aborted || seen.end) return;
    stop();
    showWords("No answer", sentence(error.message));
  } finally {
    clearTimeout(slow);
  }
}

function take(message, seen) {
  if (message.read) showRead(message);
  if (message.progress) showProgress(message.progress);
  if (message.packing) {
    clearPackings();
    seen.packing = true;
    showPacking(message.packing);
    if (byId("results").dataset.state === "searching") showWords("Counting…");
  }
  if (message.example) addPacking(message.example);
  if (message.refusal) {
    showRead({ notes: [] });
    showWords("Not a puzzle yet", inPageWords(message.refusal));
  }
  if (message.figures) showFigures(message);
  if (message.refusal || message.figures) {
    seen.end = true;
    if (!seen.packing) clearPackings();
    setState("done");
  }
}

function showSearching(seen) {
  if (!seen.packing) clearPackings();
  showWords(seen.packing ? "Counting…" : "Searching…");
  showProgress({ stage: "", fraction: null, seconds_left: null });
  setState("searching");
}

function showRead({ read, notes }) {
  const parts = read ? [numberOf(read.cells, "cell"), numberOf(read.pieces, "piece")] : [];
  if (read?.sub_frames > 1) parts.push(numberOf(read.sub_frames, "sub-frame"));
  byId("read").textContent = parts.join(", ");
  byId("notes").replaceChildren(...notes.map((note) => html("li", {}, sentence(note))));
}

function showProgress({ stage, fraction, seconds_left: left }) {
  if (fraction === null) byId("progress").removeAttribute("value");
  else byId("progress").value = fraction;
  const share = fraction === null ? "" : `${Math.floor(100 * fraction)}%`;
  const time = left === null ? "" : `about ${duration(left)} left`;
  byId("stage").textContent = [stage, share, time].filter(Boolean).join(", ");
}

function duration(seconds) {
  const units = Object.entries(SECONDS_OF_UNIT);
  const [unit, length] = units.find(([, own]) => seconds >= 2 * own) ?? units.at(-1);
  return numberOf(Math.ceil(seconds / length), unit);
}

function showFigures({ figures, reason }) {
  if (figures.raw === "0") {
    showWords("No packing", inPageWords(reason ?? NO_REASON));
    return;
  }
  const known = Object.keys(FIGURES).filter((name) => figures[name]);
  const digits = (name) => BigInt(figures[name]).toLocaleString("en");
  const figure = (name) => {
    const [label, title] = FIGURES[name];
    return html("div", { title }, html("strong", { id: name }, digits(name)), " ", label);
  };
  byId("figures").replaceChildren(...known.map(figure));
  byId("glance").textContent = `${digits("distinct")} distinct, ${digits("raw")} raw`;
}

function showWords(heading, text = "") {
  const words = html("div", { class: "words" }, html("strong", {}, heading), " ", text);
  byId("figures").replaceChildren(words);
  byId("glance").textContent = text ? `${heading}: ${text}` : heading;
}

/** packer's messages name the options of its commands, or the keywords of its functions. */
function inPageWords(clause) {
  return sentence(clause)
    .replace(/(--gaps|gaps=True) lets cells stay empty/, "the rules can let cells stay empty")
    .replace(/--subset|subset=True/, "“Pieces may be left over”");
}
