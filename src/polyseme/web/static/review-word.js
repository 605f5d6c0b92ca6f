// Deciding on one word's senses. What is shown is always what the server last read from the store.

import * as concordance from "./concordance.js";
import * as editor from "./editor.js";
import { $, $$, ask, leave, poll, queue, save, say, shortcuts, visit, workbench } from "./page.js";
import "./type-ahead.js";

const OPEN = ":is(.machine-written, .outdated)";

const word = () => $("#live").dataset;
const api = (id = word().id) => `/api/review/words/${id}`;
const senses = () => $$(".senses > li");
const current = () => $(".senses > .current");
const firstOpen = () => $(`.senses > ${OPEN}`) ?? senses()[0];
const newest = () => Math.max(0, ...senses().map((sense) => sense.dataset.revision));

// Each tab undoes its own steps, and no other's. A step with no change is the removal of its word.
const STEPS = `${workbench} steps`;
const steps = JSON.parse(sessionStorage.getItem(STEPS) ?? "[]");
const keepSteps = () => sessionStorage.setItem(STEPS, JSON.stringify(steps.slice(-500)));
const remember = (change) => (steps.push({ id: word().id, name: word().name, change }), keepSteps());
const forget = () => (steps.pop(), keepSteps());
let unanswered = null; // what the page showed when it sent a change that got no answer

function select(sense, focus = true) {
  for (const other of senses()) other.classList.toggle("current", other === sense);
  if (focus) (sense ?? $("h1")).focus();
}

function move(step) {
  if (concordance.hasFocus()) return concordance.move(step);
  const next = senses()[senses().indexOf(current()) + step];
  return next && select(next);
}

/** Draw a word afresh. Whatever has been typed into the editor stays. */
async function show(id, sense) {
  const same = String(id) === word().id;
  const editing = editor.isOpen() && same;
  await visit(`/review/words/${id}${location.search}`, "#live");
  if (!same) concordance.close();
  const elsewhere = concordance.hasFocus() || document.activeElement.id === "search";
  select($(`#sense-${sense}`) ?? firstOpen(), !elsewhere);
  if (editing) editor.place();
}

const refresh = () => show(word().id, current()?.dataset.id);

/** Send a change to a word. A refusal names the word, and brings it up as it now is. */
async function send({ id, name }, address, body, method) {
  try {
    return await save(address, body, method);
  } catch (error) {
    if (error.status === 409) await (id === word().id ? refresh() : show(id)).catch(() => {});
    error.message = `“${name}”: ${error.message}`;
    throw error;
  }
}

/** Before anything else, find out what became of a change that got no answer. */
async function settle() {
  if (!unanswered) return;
  const { before, text } = unanswered;
  await refresh().catch((error) => {
    if (error.status !== 404) throw error;
  });
  unanswered = null;
  if (newest() <= before) return;
  remember(newest()); // a sense's revision is the change that made it
  if (text === editor.wording().text) editor.close();
  throw new Error(`“${word().name}”: your last change was saved after all, and is now shown.`);
}

async function record(address, body, done) {
  const made = await send(word(), address, body).catch((error) => {
    if (error.status === 0) unanswered = { before: newest(), text: body.text };
    throw error;
  });
  remember(made.id);
  if (body.text !== undefined) editor.close();
  say(done);
  await show(made.word, made.sense);
}

async function decide(sense, action, done, more) {
  if (!sense || !$(`[data-action=${action}]`, sense)) return;
  const { id, revision } = sense.dataset;
  await record(`/api/review/senses/${id}`, { action, revision: Number(revision), ...more }, done);
  const next = $(`.current ~ ${OPEN}`) ?? $(`.senses > ${OPEN}`);
  if (next && action !== "reopen" && !editor.isOpen()) select(next);
  if (!next && word().state === "done") say(`${done} This word is done.`);
}

function saveWording() {
  if (!editor.isOpen()) return null; // Enter was pressed twice
  if (!editor.sense()) return record(`${api()}/senses`, editor.wording(), "Added.");
  const edit = { ...editor.wording(), revision: editor.revision() };
  return decide(editor.sense(), "edit", "Saved.", edit);
}

async function undo() {
  const step = steps.at(-1);
  if (!step) return say("There is nothing to undo in this tab.");
  if (!editor.mayLeave()) return;
  const address = step.change ? `/api/review/changes/${step.change}/undo` : `${api(step.id)}/restore`;
  const undone = await send(step, address).catch((error) => {
    if ([404, 409].includes(error.status)) forget();
    throw error;
  });
  forget();
  await show(step.id, undone.sense);
  say(step.change ? "Undone." : `“${step.name}” is back on the list.`);
}

async function go(id) {
  if (!id || !editor.mayLeave()) return;
  await show(id);
  scrollTo(0, 0);
  say(`Now at “${word().name}”.`);
}

const goOrList = (id) => (id ? go(id) : editor.mayLeave() && leave(`/review${location.search}`));

async function remove() {
  if (!editor.mayLeave()) return;
  const { name, unfinished, next, previous } = word();
  await send(word(), api(), undefined, "DELETE").catch((error) => {
    if (error.status === 0) remember(); // bringing back a word that stayed does no harm
    throw error;
  });
  remember();
  await goOrList(unfinished || next || previous);
  say(`Removed “${name}”. Undo brings it back.`);
}

function closePassages() {
  concordance.close();
  select(current());
}

async function take() {
  const passage = concordance.current();
  if (!passage || !editor.mayLeave()) return;
  await record(`${api()}/quotations`, { passage }, "Taken as the definition.");
  closePassages();
}

async function redraft() {
  const passages = concordance.chosen();
  if (!passages.length) return;
  await send(word(), `${api()}/drafts`, { passages });
  await refresh();
  closePassages();
  if (!word().redrafting) announceDrafts();
}

function announceDrafts() {
  say(word().redrafted || "The drafts are ready.");
  if (!current()?.matches(OPEN)) select($(`.senses > ${OPEN}`) ?? current(), false);
}

const actions = {
  accept: () => decide(current(), "accept", "Accepted."),
  reject: () => decide(current(), "reject", "Rejected."),
  reopen: () => decide(current(), "reopen", "Reopened."),
  edit: () => current() && editor.open(current()),
  add: () => editor.open(null),
  previous: () => go(word().previous),
  next: () => go(word().next),
  onward: () => goOrList(word().unfinished),
  passages: () => (concordance.hasFocus() ? closePassages() : concordance.open(word().id)),
  close: closePassages,
  remove,
  undo,
  take,
  redraft,
};
const settled = (action) => () => settle().then(action);
const keys = { a: "accept", r: "reject", o: "reopen", e: "edit", s: "add", u: "undo", n: "onward" };
Object.assign(keys, { "[": "previous", "]": "next" });
if ($("#concordance")) Object.assign(keys, { c: "passages", Escape: "close", t: "take", d: "redraft" });

shortcuts({
  ...Object.fromEntries(Object.entries(keys).map(([key, name]) => [key, settled(actions[name])])),
  j: () => move(1),
  k: () => move(-1),
  x: concordance.tick,
});

document.addEventListener("focusin", ({ target }) => {
  const sense = target.closest(".senses > li");
  if (sense) select(sense, false);
});

// A click means what the page showed then. If that has changed by its turn, it is a click too many.
document.addEventListener("click", (event) => {
  if (event.target.id === "more") return (event.preventDefault(), queue(concordance.more));
  const button = event.target.closest("[data-action]");
  if (!button) return;
  const [{ id }, clicked] = [word(), button.closest(".senses > li")];
  const act = () => {
    const sense = clicked && document.getElementById(clicked.id);
    const stale = id !== word().id || sense?.dataset.revision !== clicked?.dataset.revision;
    if (stale && !("repeat" in button.dataset)) return null;
    if (sense) select(sense, false);
    return actions[button.dataset.action]();
  };
  queue(settled(act));
});

editor.form.addEventListener("submit", (event) => {
  event.preventDefault();
  queue(settled(saveWording));
});

const expecting = () => word().state === "waiting" || Boolean(word().redrafting);

poll(async () => {
  if (!expecting() || editor.isOpen() || unanswered) return;
  const now = await (await ask(api())).json();
  const still = (now.word.state === "waiting") === (word().state === "waiting");
  const alike = now.redrafting === Boolean(word().redrafting);
  if (still && alike && (now.trouble ?? "") === word().trouble) return;
  await refresh();
  if (!expecting()) announceDrafts();
}, 400);

select(firstOpen(), false);
