// What this browser keeps for its player, and never sends.

/** @param {string} name @returns {string[]} */
export const kept = (name) => JSON.parse(localStorage.getItem(`sealpost.${name}`) ?? "[]");

/** @param {string} name @param {string[]} lines */
export function keep(name, lines) {
  if (lines.length > 0) localStorage.setItem(`sealpost.${name}`, JSON.stringify([...new Set(lines)]));
  else localStorage.removeItem(`sealpost.${name}`);
}

/** Has the browser save a file. @param {string} name @param {string[]} lines */
export function download(name, lines) {
  const href = URL.createObjectURL(new Blob([lines.join("\n") + "\n"], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** The names of all that is kept under a prefix. @param {string} prefix */
export function namesUnder(prefix) {
  const names = Object.keys(localStorage).filter((key) => key.startsWith(`sealpost.${prefix}`));
  return names.map((key) => key.slice("sealpost.".length));
}
