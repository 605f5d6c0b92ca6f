// The search box's list of completions.

import { $, $$, ask, shortcuts } from "./page.js";

const box = $("#search");
const list = $("#completions");
let chosen = -1;

function choose(index) {
  chosen = index;
  $$("li", list).forEach((option, i) => option.setAttribute("aria-selected", i === index));
  box.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

function offer(words) {
  const options = words.map((word, i) =>
    Object.assign(document.createElement("li"), { id: `option-${i}`, role: "option", textContent: word }),
  );
  list.replaceChildren(...options);
  list.hidden = !words.length;
  box.setAttribute("aria-expanded", !list.hidden);
  choose(-1);
}

box.addEventListener("input", async () => {
  const q = box.value;
  choose(-1);
  const words = await ask(`/api/complete?${new URLSearchParams({ q })}`).then(
    (response) => response.json(),
    () => [],
  );
  if (q === box.value && document.activeElement === box) offer(words);
});

box.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const places = list.children.length + 1; // the box itself is one
  if (step) {
    event.preventDefault();
    choose(((chosen + 1 + step + places) % places) - 1);
  } else if (event.key === "Enter" && chosen >= 0) {
    box.value = list.children[chosen].textContent;
  } else if (event.key === "Escape") {
    list.hidden ? box.blur() : offer([]);
  }
});

box.addEventListener("blur", () => offer([]));
list.addEventListener("mousedown", (event) => event.preventDefault()); // which would blur the box
list.addEventListener("click", ({ target }) => {
  if (target === list) return;
  box.value = target.textContent;
  box.form.requestSubmit();
});

shortcuts({ "/": () => box.focus() });
