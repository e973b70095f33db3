// Unsaved work that a release before this one has left in the browser. Its record has no time.

import { ROW, spotOf } from "./lattice.js";

/** Those releases read the cubes of a BurrTools file with their rows the other way up. */
export function upgraded({ time, state }, fileName) {
  if (time) return state;
  const upgrade = (design) => {
    const readFrom = design.upload?.name ?? (state.version ? fileName : "");
    const wasMirrored = design.grid === "cube" && /\.xmpuzzle$/i.test(readFrom);
    // A piece that is chosen by name keeps its hand, and so the others have to keep theirs.
    const hasNamedPieces = design.pieces.some(({ keys }) => "only" in keys || "without" in keys);
    return wasMirrored && !hasNamedPieces ? mirrored(design) : design;
  };
  return {
    ...state,
    design: upgrade(state.design),
    saved: upgrade(state.saved),
    past: state.past.map(upgrade),
    future: state.future.map(upgrade),
  };
}

function mirrored(design) {
  const mirroredEntry = (entry) =>
    entry.drawing ? { ...entry, drawing: mirroredDrawing(entry.drawing) } : entry;
  return {
    ...design,
    frames: design.frames.map(mirroredDrawing),
    pieces: design.pieces.map(mirroredEntry),
  };
}

function mirroredDrawing({ cells, start, colours, margin }) {
  const image = (spot) => spot.with(ROW, -spot[ROW]);
  const images = (marks) =>
    Object.fromEntries(Object.entries(marks).map(([name, mark]) => [image(spotOf(name)), mark]));
  return {
    cells: images(cells),
    start: images(start),
    colours: images(colours),
    margin: margin?.map(image) ?? null,
    written: {},
  };
}
