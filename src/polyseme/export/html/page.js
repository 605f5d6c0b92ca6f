// The search box. Without this script the page is whole, and the box stays hidden.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[\s_-]+/g, " ").toLowerCase();
const [box] = all("input");
const [tally] = all("output");
const words = (selector, element) => fold(all(selector, element).map((part) => part.textContent).join(" "));
const entries = all("article").map((element) => ({
  element,
  names: words("h3, .name", element),
  text: words("h3, .name, .text", element),
}));

function filter() {
  const wanted = fold(box.value).split(" ").filter(Boolean);
  const matches = (text) => wanted.every((word) => text.includes(word));
  document.body.classList.toggle("searching", wanted.length > 0);
  for (const { element, names, text } of entries) {
    element.hidden = !matches(text);
    element.classList.toggle("named", matches(names));
  }
  const shown = entries.filter(({ element }) => !element.hidden).length;
  tally.value = `${wanted.length ? `${shown} of ` : ""}${entries.length} term${entries.length === 1 ? "" : "s"}`;
}

box.oninput = filter;
// A link may lead to an entry that the search has hidden.
document.onclick = ({ target }) => {
  if (box.value && target.closest("a[href]")) {
    box.value = "";
    filter();
  }
};
all("search")[0].hidden = false;
filter();
