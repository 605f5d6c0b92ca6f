// Keys that are pressed during a save wait for it, and then act on the page as it has left it.

import { actions, busy, isChord, typing } from "./page.js";

const NAMED = ["Enter", "Escape", "Backspace", "ArrowDown", "ArrowUp"];
const PAUSE = 1000; // ms

const held = [];
let replaying = false;
let deafUntil = 0;

/** Do what the browser would have done with a key. Only execCommand keeps a box's own undo. */
function press(key) {
  const target = document.activeElement;
  if (!typing()) return [" ", "Enter"].includes(key) && activate(target, key);
  if (key === "Enter") return target.form?.requestSubmit();
  if (key === "Backspace") return document.execCommand("delete");
  return NAMED.includes(key) || document.execCommand("insertText", false, key);
}

function activate(target, key) {
  if (key === "Enter" && target.matches("input")) target.form?.requestSubmit();
  else if (target.matches("a, button, input")) target.click();
}

function replay({ key, repeat, pasted }) {
  if (pasted) return document.execCommand("insertText", false, pasted);
  const event = new KeyboardEvent("keydown", { key, repeat, bubbles: true, cancelable: true });
  return document.activeElement.dispatchEvent(event) && press(key);
}

function hold(event, input) {
  const deaf = performance.now() < deafUntil && !typing();
  if (replaying || !(busy() || deaf)) return;
  event.preventDefault();
  event.stopPropagation();
  if (deaf) deafUntil = performance.now() + PAUSE;
  else held.push(input);
}

addEventListener(
  "keydown",
  (event) => {
    const { key = "", repeat } = event;
    const plain = [...key].length === 1 || NAMED.includes(key);
    if (plain && !isChord(event) && !event.isComposing) hold(event, { key, repeat });
  },
  true,
);

addEventListener(
  "paste",
  (event) => hold(event, { pasted: event.clipboardData.getData("text") }),
  true,
);

actions.addEventListener("idle", () => {
  replaying = true;
  while (held.length && !busy()) replay(held.shift());
  replaying = false;
});

// What was typed counted on the save. The rest of a sentence must not be taken for commands either.
actions.addEventListener("failed", () => {
  if (held.splice(0).length) deafUntil = performance.now() + PAUSE;
});
