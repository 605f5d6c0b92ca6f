// The box in which a sense is worded. It outlives redrawing, so that nothing typed is lost.

import { $, warn } from "./page.js";

export const form = $("form", $("#editor").content.cloneNode(true));
const { text, pos, overwrite } = form.elements;
let edited = null; // the id of the sense, or null for a new one
let basis; // the revision of it that the reviewer has seen

export const isOpen = () => form.isConnected;
export const sense = () => $(`#sense-${edited}`);
export const wording = () => ({ text: text.value, pos: pos.value });
export const revision = () => basis;
export const close = () => form.remove();

const unsaved = () => isOpen() && text.value !== (sense()?.dataset.text ?? "");

/** Put it under its sense. One that has changed meanwhile is replaced only by a button of its own. */
export function place() {
  if (!sense()) edited = null;
  overwrite.hidden = !edited || Number(sense().dataset.revision) === basis;
  (sense() ?? $("#new-sense")).append(form);
  text.focus();
}

/** Close it, unless it holds text that the reviewer wants to keep. */
export function mayLeave() {
  if (unsaved() && !confirm("Discard the text that you have not saved?")) return false;
  close();
  return true;
}

/** Edit a sense or, with none, word a new one. */
export function open(item) {
  if (!mayLeave()) return;
  edited = item?.dataset.id ?? null;
  basis = Number(item?.dataset.revision);
  text.value = item?.dataset.text ?? "";
  pos.value = (item ?? $(".senses > li"))?.dataset.pos ?? "";
  place();
}

overwrite.addEventListener("click", () => {
  basis = Number(sense().dataset.revision);
  form.requestSubmit();
});

form.addEventListener("reset", () => {
  close();
  warn("");
  ($(".senses > .current") ?? $("h1")).focus();
});

form.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") {
    event.stopPropagation();
    form.reset();
  } else if (event.key === "Enter" && !event.target.matches("button")) {
    event.preventDefault();
    form.requestSubmit();
  }
});

addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
