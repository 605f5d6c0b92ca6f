// A word's page: fetch the definitions, which take longer than the senses.

import { $, $$, ask, queue, redraw, save } from "./page.js";

async function define() {
  const address = new URL(location);
  address.searchParams.set("wait", "true");
  try {
    await redraw(address, "#definitions");
    $("#arrival").textContent = `Definitions written: ${$$("#definitions > ol > li").length}.`;
  } catch (error) {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    $("#definitions").removeAttribute("aria-busy");
    $("#definitions").replaceChildren(
      make("p", { className: "warning", role: "alert", textContent: error.message }),
      make("button", { textContent: "Try again", onclick: () => location.reload() }),
    );
  }
}

$("#review").onclick = () =>
  queue(async () => {
    const { word, draft } = $("#review").dataset;
    await save("/api/review/words", new Blob([word]));
    // The review drafts a word with no sentence and no switch, so other drafts are brought along.
    if (draft) await save("/api/review/words", await (await ask(draft)).blob());
    location.assign(`/review/next?${new URLSearchParams({ word })}`);
  });

if ($("#definitions").hasAttribute("aria-busy")) define();
