// Labelling one row of a sheet, then going to the next blank one.

import { $, $$, keysWanted, leave, queue, save, say, shortcuts, visit } from "./page.js";
import "./type-ahead.js";

const WRONG = "4";
const LABELS = ["1", "2", "3", WRONG];
const row = () => $("#live").dataset;
const address = (id) => `${row().sheet}/rows/${encodeURIComponent(id)}`;

async function show(id) {
  if (!id) return;
  await visit(address(id), "#live", "#references");
  $("#question").focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function submit(form) {
  if (!form.isConnected) return; // Enter was pressed twice
  const data = new FormData(form);
  const given = {
    label: Number(data.get("label")),
    sense: data.get("sense"),
    errors: data.getAll("errors"),
    revision: Number(row().revision),
  };
  const saved = await save(`/api${address(row().id)}`, given).catch(async (error) => {
    if (error.status === 409) await show(row().id);
    throw error;
  });
  say(`Saved as ${given.label}.`);
  if (saved.next_blank) await show(saved.next_blank);
  else await leave(`${row().sheet}/scores`);
}

function askForSense() {
  $("#sense").focus();
  $("#sense").select();
}

async function label(number) {
  $(`[name=label][value="${number}"]`).checked = true;
  if (number === WRONG) await submit($("#label"));
  else askForSense();
}

shortcuts({
  ...Object.fromEntries(LABELS.map((number) => [number, () => label(number)])),
  j: () => show(row().next),
  k: () => show(row().previous),
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "label") return;
  event.preventDefault();
  queue(() => submit(event.target));
});

document.addEventListener("click", ({ target }) => {
  const { move, tag } = target.closest("button")?.dataset ?? {};
  if (move) queue(() => show(row()[move]));
  if (tag) Object.assign($("#sense"), { value: tag }).focus();
  // Arrow keys click too, but show their focus.
  if (target.matches("#label [type=radio], #label [type=checkbox]") && !target.matches(":focus-visible")) askForSense();
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (box.id !== "sense" || event.isComposing) return;
  if (event.key === "Escape") $("#question").focus();
  const untouched = box.selectionEnd - box.selectionStart === box.value.length;
  if (untouched && keysWanted() && LABELS.includes(event.key)) {
    event.preventDefault();
    if (!event.repeat) queue(() => label(event.key));
  }
  const tags = $$("[data-tag]").map((chip) => chip.dataset.tag);
  const at = tags.indexOf(box.value);
  const next = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1 }[event.key];
  if (next === undefined || !tags.length) return;
  event.preventDefault();
  box.value = tags.at(next % tags.length);
});
