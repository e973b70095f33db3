// A named set in the list of pieces: its shapes, each of which can be left out with a click.

import { html } from "../../pictures/web/elements.js";
import { asList, button, hint, row, sentence, toggle } from "./controls.js";
import { grids } from "./lattice.js";
import { PIECE_COLOUR, pieceIcon } from "./pictures.js";
import { call } from "./server.js";
import * as store from "./store.js";

const SORT = /^(one.?sided|fixed)[\s_-]+/i;
const SHAPES_A_PAGE = 108;
const LEFT_OUT_COLOUR = "#f0f0f0";

// For each question to the server: {members}, {refusal}, or {} while it is under way.
const answers = new Map();
const pages = new Map(); // how many are shown, by the set's name

export const familyOf = (set) => set.replace(SORT, "");

/** "one-sided ", "fixed ", or "" for a free set. */
export function sortOf(set) {
  if (!SORT.test(set)) return "";
  return /^fixed/i.test(set) ? "fixed " : "one-sided ";
}

function lookUp(keys, redraw) {
  const question = JSON.stringify(keys);
  if (!answers.has(question)) {
    answers.set(question, {});
    call("members", keys)
      .then((members) => answers.set(question, { members }))
      .catch((error) => answers.set(question, { refusal: error.message }))
      .then(redraw);
  }
  return answers.get(question);
}

/** Returns a Map from each chosen member to the name by which the entry calls it, or null. */
function chosenMembers({ set, only, without }, members, redraw) {
  const names = Object.keys(members);
  if ([...asList(only), ...asList(without)].every((name) => Object.hasOwn(members, name))) {
    const chosen = asList(only ?? names).filter((name) => !asList(without).includes(name));
    return new Map(chosen.map((name) => [name, name]));
  }
  // A file may have other names, such as the letters of the pentacubes. Their shapes tell.
  const answer = lookUp({ set, only, without }, redraw);
  return answer.members ? byShape(members, answer.members) : null;
}

function byShape(members, chosen) {
  const nameOf = new Map(Object.entries(members).map(([name, own]) => [JSON.stringify(own), name]));
  return new Map(
    Object.entries(chosen).map(([name, own]) => [nameOf.get(JSON.stringify(own)), name]),
  );
}

/** Write the choice as `only` or as `without`, whichever is shorter and can say it. */
function writeChoice(keys, names, chosen) {
  const leftOut = names.filter((name) => !chosen.has(name));
  const only = names.filter((name) => chosen.has(name)).map((name) => chosen.get(name));
  const hasOwnNames = only.some((name) => !names.includes(name));
  const listsOnly = hasOwnNames || (leftOut.length > 0 && only.length < leftOut.length);
  store.setKey(keys, "only", listsOnly ? only : undefined);
  store.setKey(keys, "without", !listsOnly && leftOut.length ? leftOut : undefined);
}

function choose(number, names, chosen) {
  store.change((design) => writeChoice(design.pieces[number].keys, names, chosen));
}

/**
 * Returns the `keys` of an entry with its set in another sort, and the same shapes chosen.
 * `merged` has the new members of which only some forms had been chosen.
 */
export async function ofAnotherSort(old, sort) {
  const keys = { ...old, set: sort + familyOf(old.set) };
  const { set, only, without } = old;
  if (only === undefined && without === undefined) return { keys, merged: [] };
  const questions = [{ set }, { set, only, without }, { set: keys.set }];
  const [members, called, newMembers] = await Promise.all(
    questions.map((each) => call("members", each)),
  );
  const chosen = byShape(members, called);
  const [oldNames, names] = [members, newMembers].map(Object.keys);
  // F' is the mirror image of F, and F-1 one of its orientations.
  const bothHaveHands = [oldNames, names].every((own) => own.some((name) => name.includes("'")));
  const stemOf = (name) => name.replace(bothHaveHands ? /-\d+$/ : /'?(-\d+)?$/, "");
  const stems = new Set([...chosen.keys()].map(stemOf));
  const kept = names.filter((name) => stems.has(stemOf(name)));
  const nameOf = (name) => (sort === "fixed " ? name : (chosen.get(name) ?? name));
  writeChoice(keys, names, new Map(kept.map((name) => [name, nameOf(name)])));
  const leftOut = new Set(oldNames.filter((name) => !chosen.has(name)).map(stemOf));
  return { keys, merged: kept.filter((name) => leftOut.has(stemOf(name))) };
}

/** `redraw` is called when there is more to show. */
export function setShapes(design, number, redraw) {
  const { keys } = design.pieces[number];
  const { members, refusal } = lookUp({ set: keys.set }, redraw);
  const chosen = members && chosenMembers(keys, members, redraw);
  if (!chosen) return hint(refusal ? sentence(refusal) : "Finding the shapes…");
  const names = Object.keys(members);

  const shape = (name) => {
    const isChosen = chosen.has(name);
    const called = chosen.get(name) ?? name;
    const icon = pieceIcon(
      grids[members[name].grid],
      members[name].cells,
      "",
      isChosen ? PIECE_COLOUR : LEFT_OUT_COLOUR,
    );
    const flip = () => {
      if (!chosen.delete(name)) chosen.set(name, name);
      choose(number, names, chosen);
    };
    return toggle(`member-${number}-${name}`, [icon, called], isChosen, flip, { class: "shape" });
  };
  const pagesShown = pages.get(keys.set) ?? 1;
  const shown = names.slice(0, pagesShown * SHAPES_A_PAGE);
  const showMore = () => {
    pages.set(keys.set, pagesShown + 1);
    redraw();
  };
  const all = new Map(names.map((name) => [name, chosen.get(name) ?? name]));
  return [
    html("div", { class: "shapes" }, shown.map(shape)),
    row(
      html("span", { class: "tally" }, `${chosen.size} of ${names.length} chosen`),
      shown.length < names.length ? button(`more-${number}`, "Show more", showMore) : [],
      button(`all-${number}`, "All", () => choose(number, names, all)),
      button(`none-${number}`, "None", () => choose(number, names, new Map())),
    ),
  ];
}
