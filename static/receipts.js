// Keeps the moderator's latest receipt, and warns if the record stops extending it.

import { hash } from "./custody-phrase.js";
import { download, keep, kept } from "./keep.js";
import { fetchText } from "./net.js";
import { model } from "./page.js";

/** @param {string} id */
const textOf = (id) => document.getElementById(id)?.textContent ?? "";
/** @param {string} base64 */
const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
/** @param {string} receipt */
const linesOf = (receipt) => Number(receipt.split(" ")[2]);

/** Answers whether the game on show extends the one that was last seen here, and warns if not. */
export async function checkReceipt() {
  const [name, shown, key] = [`receipt.${model.id}`, textOf("receipt"), textOf("key")];
  // With nothing to compare there is no evidence of a fault, and no leave to send either.
  if (!shown || !key) throw new Error("This page has no receipt to check. Load it again.");
  const [old = shown, oldKey = key] = kept(name);
  const fault =
    key !== oldKey ? "The server now signs with another key."
    : !(await isSigned(shown, key)) ? "The server's receipt is not signed with its key."
    : old !== shown && !(await isInRecord([old, shown])) ? "The game's history has been rewritten or shortened."
    : undefined;
  document.getElementById("disputed")?.remove();
  if (fault) warn(fault, name, [old, oldKey]);
  else if (linesOf(shown) >= linesOf(kept(name)[0] ?? shown)) keep(name, [shown, key]);
  return !fault;
}

/** @param {string} receipt @param {string} key */
async function isSigned(receipt, key) {
  const gap = receipt.lastIndexOf(" ");
  try {
    const verifier = await crypto.subtle.importKey("raw", bytes(key), "Ed25519", false, ["verify"]);
    const statement = new TextEncoder().encode(receipt.slice(0, gap));
    return await crypto.subtle.verify("Ed25519", verifier, bytes(receipt.slice(gap + 1)), statement);
  } catch (error) {
    // A browser without Ed25519 can still compare hashes.
    return error instanceof DOMException && error.name === "NotSupportedError";
  }
}

/** @param {string[]} receipts */
async function isInRecord(receipts) {
  const { response, text } = await fetchText(`/api/v1/games/${model.id}/record`);
  if (!response.ok) throw new Error("The game's record could not be fetched. Try again in a moment.");
  const lines = text.split("\n");
  for (const receipt of receipts) {
    if ((await hash(lines.slice(0, linesOf(receipt)).join("\n") + "\n")) !== receipt.split(" ")[3]) return false;
  }
  return true;
}

/** @param {string} fault @param {string} name @param {string[]} evidence the kept receipt and its key */
function warn(fault, name, evidence) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("dispute"));
  const warning = /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
  const [save, forget] = warning.querySelectorAll("button");
  warning.classList.add("error");
  warning.querySelector("strong")?.append(fault);
  save.onclick = () => download(`${model.id}-receipt.txt`, evidence);
  forget.onclick = () => {
    save.click();
    keep(name, []);
    location.reload();
  };
  template.after(warning);
}
