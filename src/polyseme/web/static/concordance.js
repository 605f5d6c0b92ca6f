// The list of a word's passages, under its senses. Its cursor is the focus.

import { $, $$, fetchPage } from "./page.js";

const panel = $("#concordance");
const rows = () => $$("[data-passage]", panel);
const usageOf = (row) => JSON.parse(row.dataset.passage);
const focus = (row) => (row ? $("input", row) : panel).focus();
let cursor;

export const hasFocus = () => Boolean(panel?.contains(document.activeElement));
export const current = () => (hasFocus() && cursor?.isConnected ? usageOf(cursor) : null);

/** The passages that are ticked or, if none is, the one at the cursor. */
export function chosen() {
  if (!panel || panel.hidden) return [];
  const ticked = rows().filter((row) => $("input", row).checked);
  return (ticked.length ? ticked : rows().filter((row) => row === cursor)).map(usageOf);
}

export async function open(word) {
  if (panel.hidden) {
    const fresh = await fetchPage(`/review/words/${word}/passages`);
    $("#passages").replaceChildren(...$("#passages", fresh).children);
    panel.hidden = false;
    [cursor] = rows();
  }
  focus(cursor);
  panel.scrollIntoView({ block: "nearest" });
}

export function close() {
  if (panel) panel.hidden = true;
}

export async function more() {
  const link = $("#more");
  if (!link) return;
  const [count, fresh] = [rows().length, await fetchPage(link.href)];
  link.parentElement.replaceWith(...$("#passages", fresh).children);
  focus(rows()[count]);
}

export function move(step) {
  const next = rows()[rows().indexOf(cursor) + step];
  return next ? focus(next) : step > 0 && more();
}

export const tick = () => current() && $("input", cursor).click();

for (const type of ["focusin", "click"]) {
  panel?.addEventListener(type, ({ target }) => {
    const row = target.closest("[data-passage]");
    cursor = row ?? cursor;
    if (row && !hasFocus()) focus(row); // Safari gives no focus to what is clicked
  });
}
