// Deciding on one word's senses. What is shown is always what the server last read from the store.

import { $, $$, ask, poll, queue, save, say, shortcuts, visit, warn, workbench } from "./page.js";

const word = () => $("#live").dataset;
const senses = () => $$(".senses > li");
const current = () => $(".senses > .current");
const editor = $("form", $("#editor").content.cloneNode(true));
let edited = null; // the id of the sense in the editor, or null for a new one
let basis; // the revision of it that the reviewer has seen

// Each tab undoes its own changes, and no other's.
const changes = JSON.parse(sessionStorage.getItem(workbench) ?? "[]");
const keepChanges = () => sessionStorage.setItem(workbench, JSON.stringify(changes.slice(-500)));

function select(sense, focus = true) {
  for (const other of senses()) other.classList.toggle("current", other === sense);
  if (focus) (sense ?? $("h1")).focus();
}

const firstOpen = () => $(".senses > .machine-written") ?? senses()[0];

function move(step) {
  const next = senses()[senses().indexOf(current()) + step];
  if (next) select(next);
}

/** Draw a word afresh. Whatever has been typed into the editor stays. */
async function show(id, sense) {
  const editing = editor.isConnected && String(id) === word().id;
  await visit(`/review/words/${id}`, "#live");
  select($(`#sense-${sense}`) ?? firstOpen(), !document.activeElement.matches("input"));
  if (editing) placeEditor();
}

async function change(address, body) {
  try {
    return await save(address, body);
  } catch (error) {
    if (error.status === 409) {
      await show(word().id, current()?.dataset.id).catch(() => {});
      if (body?.action === "edit") basis = Number($(`#sense-${edited}`)?.dataset.revision);
    }
    throw error;
  }
}

async function record(address, body, done) {
  const made = await change(address, body);
  changes.push(made.id);
  keepChanges();
  if (body.text !== undefined) editor.remove();
  say(done);
  await show(made.word, made.sense);
}

async function decide(sense, action, done, more) {
  if (!sense || !$(`[data-action=${action}]`, sense)) return;
  const { id, revision } = sense.dataset;
  await record(`/api/review/senses/${id}`, { action, revision: Number(revision), ...more }, done);
  const next = $(".current ~ .machine-written") ?? $(".senses > .machine-written");
  if (next && action !== "reopen" && !editor.isConnected) select(next);
  if (word().state === "done") say(`${done} This word is done.`);
}

function placeEditor() {
  const sense = $(`#sense-${edited}`);
  if (!sense) edited = null;
  (sense ?? $("#new-sense")).append(editor);
  editor.elements.text.focus();
}

const unsaved = () =>
  editor.isConnected && editor.elements.text.value !== ($(`#sense-${edited}`)?.dataset.text ?? "");

/** Close the editor, unless it holds text that the reviewer wants to keep. */
function mayLeave() {
  if (unsaved() && !confirm("Discard the text that you have not saved?")) return false;
  editor.remove();
  return true;
}

function openEditor(sense) {
  if (!mayLeave()) return;
  edited = sense?.dataset.id ?? null;
  basis = Number(sense?.dataset.revision);
  editor.elements.text.value = sense?.dataset.text ?? "";
  editor.elements.pos.value = (sense ?? senses()[0])?.dataset.pos ?? "";
  placeEditor();
}

async function undo() {
  if (!changes.length) return say("There is nothing to undo in this tab.");
  if (!mayLeave()) return;
  const forget = () => (changes.pop(), keepChanges());
  const undone = await change(`/api/review/changes/${changes.at(-1)}/undo`).catch((error) => {
    if (error.status === 409) forget();
    throw error;
  });
  forget();
  say("Undone.");
  await show(undone.word, undone.sense);
}

async function go(id) {
  if (!id || !mayLeave()) return;
  await show(id);
  scrollTo(0, 0);
  say(`Now at “${$("h1").textContent}”.`);
}

const onward = () => (word().unfinished ? go(word().unfinished) : mayLeave() && location.assign("/review"));

const actions = {
  accept: () => decide(current(), "accept", "Accepted."),
  reject: () => decide(current(), "reject", "Rejected."),
  reopen: () => decide(current(), "reopen", "Reopened."),
  edit: () => current() && openEditor(current()),
  add: () => openEditor(null),
  previous: () => go(word().previous),
  remove: () => save(`/api/review/words/${word().id}`, undefined, "DELETE").then(onward),
  undo,
  onward,
};

shortcuts({
  a: actions.accept,
  r: actions.reject,
  o: actions.reopen,
  e: actions.edit,
  s: actions.add,
  u: undo,
  n: onward,
  j: () => move(1),
  k: () => move(-1),
  "[": actions.previous,
  "]": () => go(word().next),
});

document.addEventListener("focusin", ({ target }) => {
  const sense = target.closest(".senses > li");
  if (sense) select(sense, false);
});

document.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  const sense = target.closest(".senses > li")?.id;
  if (!action) return;
  queue(() => {
    if (sense) select(document.getElementById(sense), false);
    return actions[action]();
  });
});

editor.addEventListener("submit", (event) => {
  event.preventDefault();
  const wording = Object.fromEntries(new FormData(editor));
  queue(() => {
    if (!editor.isConnected) return null; // Enter was pressed twice
    if (edited) return decide($(`#sense-${edited}`), "edit", "Saved.", { ...wording, revision: basis });
    return record(`/api/review/words/${word().id}/senses`, wording, "Added.");
  });
});

editor.addEventListener("reset", () => {
  editor.remove();
  warn("");
  select(current());
});

editor.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") editor.reset();
  if (event.key === "Enter" && !event.target.matches("button")) {
    event.preventDefault();
    editor.requestSubmit();
  }
});

poll(async () => {
  if (word().state !== "waiting" || editor.isConnected) return;
  const now = await (await ask(`/api/review/words/${word().id}`)).json();
  if (now.word.state === "waiting" && Boolean(now.trouble) === Boolean($("#live .warning"))) return;
  await show(word().id);
  if (word().state !== "waiting") say("The drafts are ready.");
}, 400);

addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

select(firstOpen(), false);
