// The table of terms: filtering it, selecting rows, and changing the selected terms.

import { $, $$, queue, redraw, save, say, warn } from "./page.js";

const API = "/api/terms";
const DONE = { kept: "Kept", dropped: "Dropped", undecided: "Reset" };

/** Headwords, in the order of their choosing. They stay chosen from one filter to the next. */
const selected = new Set();
let everything = false;
let lastTicked;
const undoes = [];

const count = (number) => `${number.toLocaleString("en")} term${number === 1 ? "" : "s"}`;
const named = (terms) => (terms.length === 1 ? `“${terms[0]}”` : count(terms.length));
const termOf = (element) => element.closest("tr").dataset.term;
const ticks = () => $$("tbody .tick input");

function showSelection() {
  const matching = Number($("#table").dataset.matching);
  const size = everything ? matching : selected.size;
  for (const tick of ticks()) tick.checked = everything || selected.has(termOf(tick));
  const wholePage = ticks().length > 0 && ticks().every((tick) => tick.checked);
  if ($("#page")) $("#page").checked = wholePage;
  $("#selected").textContent = size ? `${count(size)} selected` : "None selected";
  $("#everything").textContent = `Select all ${matching.toLocaleString("en")}`;
  $("#everything").hidden = everything || !wholePage || matching === ticks().length;
  $("#none").hidden = !size;
  for (const button of $$("#tools [data-mark]")) button.disabled = !size;
  $("#merge").disabled = everything || !size;
  $("#merge").textContent = size > 1 ? "Merge" : "Respell";
  $("#undo").disabled = !undoes.length;
}

function selectNone() {
  selected.clear();
  everything = false;
}

async function refresh(address = location.href) {
  const focused = document.activeElement.id;
  await redraw(address, "#summary", "#table", "#twin");
  history.replaceState(null, "", address);
  document.getElementById(focused)?.focus({ preventScroll: true });
  lastTicked = undefined;
  showSelection();
}

/** Change some terms, and say so only once the table shows it. */
async function mark(terms, mark) {
  const { before, decided } = await save(`${API}/marks`, { terms, mark });
  const changed = Object.values(before).flat();
  if (changed.length) {
    undoes.push(async () => {
      for (const [mark, terms] of Object.entries(before)) await save(`${API}/marks`, { terms, mark });
      return named(changed);
    });
  }
  await refresh();
  const done = changed.length ? `${DONE[mark]} ${named(changed)}.` : "Nothing has changed.";
  if (decided.length) warn(`${done} Your decisions on their senses keep ${named(decided)} in place.`);
  else say(done);
}

async function merge(terms, headword) {
  const wasPlain = !terms.some((term) => grouped.has(term));
  const [merged] = (await save(`${API}/merge`, { terms, headword })).terms;
  undoes.length = 0; // they name the terms as they were
  if (wasPlain) undoes.push(() => save(`${API}/separate`, { term: merged }).then(() => named([merged])));
  $("#naming").close();
  selectNone();
  await refresh();
  say(terms.length > 1 ? `Merged ${count(terms.length)} as “${merged}”.` : `Respelled as “${merged}”.`);
}

async function separate(term) {
  const { terms } = await save(`${API}/separate`, { term });
  undoes.splice(0, Infinity, () => save(`${API}/merge`, { terms, headword: term }).then(() => named([term])));
  selected.delete(term);
  await refresh();
  say(`The table has ${terms.map((own) => `“${own}”`).join(", ")} again.`);
}

async function undo() {
  const last = undoes.pop();
  const what = await last?.().catch((error) => {
    if (!error.status) undoes.push(last); // one that was refused would be refused again
    throw error;
  });
  await refresh();
  if (what) say(`Undid the change to ${what}.`);
}

/** The selected terms that are merged or respelled already, which one Undo would take apart. */
const grouped = new Set();

function tick(boxes, on) {
  if (everything) for (const box of ticks()) selected.add(termOf(box));
  everything = false;
  for (const box of boxes) {
    selected[on ? "add" : "delete"](termOf(box));
    grouped[$("[data-separate]", box.closest("tr")) ? "add" : "delete"](termOf(box));
  }
  showSelection();
}

$("main").addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("thead a, .pages a");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    queue(() => refresh(link.href).then(() => link.closest(".pages") && scrollTo(0, 0)));
  } else if (target.id === "page") {
    tick(ticks(), target.checked);
  } else if (target.matches("tbody .tick input")) {
    const place = ticks().indexOf(target);
    const from = event.shiftKey ? (lastTicked ?? place) : place;
    tick(ticks().slice(Math.min(from, place), Math.max(from, place) + 1), target.checked);
    lastTicked = place;
  } else if (target.matches("tbody [data-mark]")) {
    queue(() => mark([termOf(target)], target.dataset.mark));
  } else if (target.matches("#tools [data-mark]")) {
    const terms = everything ? JSON.parse($("#table").dataset.filter) : [...selected];
    queue(() => mark(terms, target.dataset.mark).then(selectNone).then(showSelection));
  } else if (target.matches("[data-separate]")) {
    queue(() => separate(termOf(target)));
  }
});

$("#undo").onclick = () => queue(undo);
$("#none").onclick = () => (selectNone(), showSelection());
$("#everything").onclick = () => ((everything = true), showSelection());
$("#cancel").onclick = () => $("#naming").close();

$("#merge").onclick = () => {
  $("#naming-title").textContent = $("#merge").textContent;
  $("#named").textContent = [...selected].join(" + ");
  $("#refusal").textContent = "";
  [$("#headword").value] = selected;
  $("#naming").showModal();
  $("#headword").select();
};

$("#naming form").onsubmit = (event) => {
  event.preventDefault();
  const refuse = (error) => {
    if (!$("#naming").open) throw error;
    $("#refusal").textContent = error.message;
  };
  queue(() => $("#naming").open && merge([...selected], $("#headword").value).catch(refuse));
};

let typing;

function filter() {
  if (everything) selectNone(); // which stood for the terms of the filter before
  const address = new URL(location.href);
  for (const [name, value] of [...new FormData($("#filter")), ["offset", ""]]) {
    address.searchParams[value ? "set" : "delete"](name, value || undefined);
  }
  return refresh(address.href);
}

$("#filter").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => $("#filter").checkValidity() && queue(filter), 150);
};
$("#filter").onsubmit = (event) => event.preventDefault();

showSelection();
