// A glossary's documents: sending them, and following their build.

import { chosen, dropped, offer } from "./dropping.js";
import { $, poll, queue, redraw, save } from "./page.js";

const API = "/api/glossary";
const AT_ONCE = 4; // files
const most = Number($("#drop").dataset.most);
const SAFARI =
  "Safari does not show a folder’s .gitignore to pages, so files that git ignores would be " +
  "read and quoted too. Add the folder anyway?";

function tell(text, done, total) {
  $("#sending").hidden = !text;
  $("#sending span").textContent = text;
  if (total) Object.assign($("#sending progress"), { max: total, value: done });
  else $("#sending progress").removeAttribute("value");
}

async function send(files) {
  const number = most.toLocaleString("en");
  if (!files.length) throw new Error("There are no files in that.");
  if (files.length > most) throw new Error(`That is over ${number} files. Drop fewer folders.`);
  const hasFolder = files.some(([name]) => name.includes("/"));
  if (hasFolder && navigator.vendor.startsWith("Apple") && !confirm(SAFARI)) return;
  const { id, wanted } = await save(`${API}/uploads`, { files: await Promise.all(files.map(offer)) });
  const left = [...wanted];
  let sent = 0;
  async function sendSome() {
    while (left.length) {
      const place = left.shift();
      await save(`${API}/uploads/${id}/${place}`, files[place][1], "PUT");
      if (left.length) tell(`Sending: ${++sent} of ${wanted.length}`, sent, wanted.length);
    }
  }
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, sendSome));
  } finally {
    left.length = 0; // a failure stops the others
  }
  await save(`${API}/uploads/${id}`);
  await refresh();
}

const stay = (event) => event.preventDefault();

function add(listing) {
  queue(async () => {
    tell("Looking through the files…");
    addEventListener("beforeunload", stay);
    try {
      await send(await listing());
    } finally {
      removeEventListener("beforeunload", stay);
      tell("");
    }
  });
}

const building = () => $("#stage").dataset.building === "true";

// A finished build may open another review, so the page is loaded anew, after what is queued.
async function redrawBuild(...more) {
  await redraw(location.href, "#stage", ...more);
  if (!building()) queue(() => building() || location.reload());
}

function refresh() {
  $("#alert").textContent = "";
  return redrawBuild("#opening", "#live");
}

for (const input of [$("#files"), $("#folder")]) {
  input.onchange = () => {
    const files = chosen(input);
    input.value = "";
    add(() => files);
  };
}

// The whole page takes a drop, since one that missed would open the file in its place.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  $("#drop").classList.add("over");
});
document.addEventListener("dragleave", () => $("#drop").classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  $("#drop").classList.remove("over");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  add(() => dropped(entries.filter(Boolean), most));
});

document.addEventListener("click", ({ target }) => {
  const { remove: name, open } = target.dataset;
  if (target.id === "build") {
    queue(() => save(`${API}/build`).then(refresh));
  } else if (open) {
    queue(() => save(`${API}/open`, { open: open === "true" }).then(() => location.reload()));
  } else if (name && confirm(`Remove ${name} from the glossary? Your decisions stay.`)) {
    queue(() => save(`${API}/documents`, { name }, "DELETE").then(refresh));
  }
});

poll(async () => building() && redrawBuild(), 500);
