// The review's list: loading words, following the drafting, and exporting.

import { $, ask, poll, queue, redraw, save, say } from "./page.js";

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const words = (count) => counted(count, "word");

async function refresh() {
  const focused = document.activeElement.id;
  await redraw(location.href, "#live");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function load(address, body) {
  const added = await save(address, body);
  const news = [added.words && words(added.words), added.drafts && counted(added.drafts, "draft")];
  const listed = news.filter(Boolean).join(" and ");
  say(listed ? `Added ${listed}.` : "All of that is already on the list.");
  await refresh();
}

function onSubmit(form, action) {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    queue(() => action(new FormData(form)));
  });
}

onSubmit($("#load"), async (data) => {
  await load("/api/review/words", new Blob([data.get("words")]));
  $("#load").reset();
});

onSubmit($("#terms"), (data) => load("/api/review/terms", { limit: Number(data.get("limit")) }));

onSubmit($("#export"), async (data) => {
  say("Exporting…");
  const response = await ask(`/api/review/export?${new URLSearchParams(data)}`);
  const download = response.headers.get("content-disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download }).click();
  say(`Exported ${download}.`);
});

$("#file").onchange = ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  const table = /\.[ct]sv$/i.test(file.name);
  queue(() => load(`/api/review/words?table=${table}`, file)).then(() => (target.value = ""));
};

document.addEventListener("click", ({ target }) => {
  if (target.id === "drafting") {
    const everything = target.dataset.everything === "true";
    queue(() => save("/api/review/drafting", { everything }).then(refresh));
  } else if (target.id === "clear" && confirm("Remove every word that has no decision?")) {
    queue(async () => {
      say(`Removed ${words((await save("/api/review/words", undefined, "DELETE")).words)}.`);
      await refresh();
    });
  }
});

// Redraw only when something has changed, so that a screen reader keeps its place.
let shown;
poll(async () => {
  if ($("#live").dataset.waiting === "0") return;
  const now = await (await ask(`/api/review${location.search}`)).text();
  if (now !== shown) await refresh();
  shown = now;
}, 1000);
