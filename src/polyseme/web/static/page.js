// What the pages share: asking the server, redrawing from its HTML, and the keyboard.
// No script builds markup from text. The server's templates escape it, and scripts set textContent.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export class Refusal extends Error {
  constructor(message, status) {
    super(message[0].toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : "."));
    this.status = status;
  }
}

let fading;

export function say(text) {
  $("#alert").textContent = "";
  $("#status").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => ($("#status").textContent = ""), 4000);
}

export function warn(text) {
  $("#status").textContent = "";
  $("#alert").textContent = text;
}

const parse = async (response) =>
  new DOMParser().parseFromString(await response.text(), "text/html");

/** Sent with each request, so that a page left open cannot write into another project's files. */
export const { workbench } = document.body.dataset;

export async function ask(address, options) {
  const headers = { ...options?.headers, "x-workbench": workbench };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Refusal("the workbench does not answer; check that it is running", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Refusal("reload the page, and sign in again", 401);
  const message = response.headers.get("content-type")?.includes("json")
    ? (await response.json()).error
    : $("#failure", await parse(response))?.textContent;
  throw new Refusal(message || `the workbench answered ${response.status}`, response.status);
}

/** Send a change. It counts as saved only once the server has said so. */
export async function save(address, body, method = "POST") {
  const raw = body instanceof Blob;
  const headers = { "content-type": raw ? "text/plain" : "application/json" };
  const options = { method, headers, body: raw ? body : JSON.stringify(body) };
  try {
    return await (await ask(address, options)).json();
  } catch (error) {
    error.message = `${error.status ? "Not saved." : "Perhaps not saved."} ${error.message}`;
    throw error;
  }
}

export const fetchPage = async (address) => parse(await ask(address));

/** Replace some parts of this page with those of the page at an address. */
export async function redraw(address, ...parts) {
  const fresh = await fetchPage(address);
  for (const part of parts) $(part).replaceWith($(part, fresh));
  document.title = fresh.title;
}

const here = () => location.pathname + location.search;
let shown = here();

/** Go to another page of the same kind, without losing the keys that are pressed meanwhile. */
export async function visit(address, ...parts) {
  await redraw(address, "#twin", ...parts);
  if (address === shown) return;
  history.pushState(null, "", address);
  shown = here();
  $("#alert").textContent = "";
}

/** Go to a page of another kind. This never settles, so nothing that is queued runs meanwhile. */
export const leave = (address) => new Promise(() => location.assign(address));

// Back and Forward change only the address after a visit, and else may bring a page as it was left.
addEventListener("popstate", () => here() === shown || location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

let last = Promise.resolve();
let failures = 0;
let pending = 0;

/** Says `failed` when an action fails, and `idle` when the last one that was queued is over. */
export const actions = new EventTarget();
export const busy = () => pending > 0;

/** Run actions in turn. A failure drops those that were queued in the belief that it worked. */
export function queue(action) {
  const before = failures;
  pending += 1;
  last = last
    .then(() => before === failures && action())
    .catch((error) => {
      failures += 1;
      warn(error.message);
      actions.dispatchEvent(new Event("failed"));
    })
    .then(() => void (--pending || actions.dispatchEvent(new Event("idle"))));
  return last;
}

/** Call something every so often while the page is in view. It is tried again if it fails. */
export function poll(action, pause) {
  const attempt = () => document.hidden || action().catch(() => {});
  setTimeout(() => (last = last.then(attempt)).then(() => poll(action, pause)), pause);
}

// The second click of a double-click would land on whatever the first has put in its place.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not([data-repeat])")) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["mousedown", "click"]) addEventListener(type, ignoreSecondClick, true);

export const typing = () =>
  document.activeElement.matches("textarea, select, input:not([type=radio], [type=checkbox])");
export const keysWanted = () => localStorage.getItem("keys") !== "off";

// Some keyboards need AltGr, which counts as Ctrl and Alt, to type a bracket.
export const isChord = (event) => event.metaKey || event.ctrlKey !== event.altKey;

/** Bind single keys. They rest while someone types, and can be switched off. */
export function shortcuts(bound) {
  document.addEventListener("keydown", (event) => {
    if (isChord(event) || typing() || !keysWanted() || !Object.hasOwn(bound, event.key)) return;
    event.preventDefault();
    if (!event.repeat) queue(() => typing() || bound[event.key]());
  });
}

const toggle = $("#use-keys");
if (toggle) {
  toggle.checked = keysWanted();
  toggle.onchange = () => localStorage.setItem("keys", toggle.checked ? "on" : "off");
}
$("#alert").onclick = () => warn("");
