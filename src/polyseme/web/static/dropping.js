// Listing what someone drops or chooses, as pairs of a name and a file.

const RULES = /(^|\/)(\.gitignore|\.git\/info\/exclude)$/;
const IN_GIT = /(^|\/)\.git\//;

const matters = (name) => RULES.test(name) || !IN_GIT.test(name);
const called = (object, method) => new Promise((...ends) => object[method](...ends));

/** The files of an input. */
export function chosen(input) {
  const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
  return files.filter(([name]) => matters(name));
}

/** The files under some dropped entries. It stops once there are more than `most`. */
export async function dropped(entries, most) {
  const files = [];
  const pending = entries.map((entry) => [entry.name, entry]);
  while (pending.length && files.length <= most) {
    const [name, entry] = pending.pop();
    if (entry.isFile) {
      if (matters(name)) files.push([name, await called(entry, "file").catch(() => unread(name))]);
    } else if (!IN_GIT.test(name) || name.endsWith(".git/info")) {
      const reader = entry.createReader();
      for (let some; (some = await called(reader, "readEntries")).length; ) {
        pending.push(...some.map((child) => [`${name}/${child.name}`, child]));
      }
    }
  }
  return files;
}

function unread(name) {
  throw new Error(`The browser cannot read ${name}. Check its permissions.`);
}

/** What the server needs to say which files it would read. */
export const offer = async ([name, file]) => ({
  name,
  size: file.size,
  rules: RULES.test(name) ? await file.text() : undefined,
});
