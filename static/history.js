// Stepping through the moves, without loading a page for each.

import { all, complain, one } from "./dom.js";
import { fetchText } from "./net.js";
import { announce, model, root, visit } from "./page.js";

/** How many frames the server sends at once. */
const BATCH = 40;

/** @type {Map<number, Promise<string[]>>} */
const batches = new Map();
let shown = 0;

export function startHistory() {
  batches.clear();
  shown = Number(root().dataset.at ?? model.steps);
  keepInSight();
}

/** Shows the position after this many steps. @param {number} step */
export async function lookAt(step) {
  step = shown = Math.max(0, Math.min(model.steps, step));
  const isPast = step < model.steps;
  if (isPast) {
    const frame = await frameAt(step).catch(() => complain("That position could not be fetched. Try again."));
    if (step !== shown || !frame) return;
    for (const past of all("#past", HTMLElement)) past.innerHTML = frame;
  }
  history.replaceState(null, "", atShown(location.href));
  // A long game's page lists only the moves near the one on show.
  if (model.steps > 0 && !one(`#moves a[data-at="${Math.max(step, 1)}"]`, HTMLAnchorElement)) await visit(location.href);
  root().classList.toggle("looking-back", isPast);
  for (const link of all("#moves a", HTMLAnchorElement)) {
    link.ariaCurrent = link.dataset.at === String(step) ? "step" : null;
  }
  announce(document.querySelector("#moves [aria-current]")?.textContent ?? "The start.");
  keepInSight();
}

/** An address of this page, at the step on show. @param {string} address */
export function atShown(address) {
  const url = new URL(address);
  if (shown < model.steps) url.searchParams.set("at", String(shown));
  else url.searchParams.delete("at");
  return url.href;
}

/** @param {number} by */
export const stepBy = (by) => lookAt(shown + by);

/** @param {KeyboardEvent} event */
export function stepByKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  if (!by || isTyping || event.defaultPrevented || event.altKey || event.metaKey || !document.getElementById("past")) return;
  event.preventDefault();
  stepBy(by);
}

/** @param {number} step */
async function frameAt(step) {
  const from = step - (step % BATCH);
  let batch = batches.get(from);
  if (!batch) {
    const query = new URLSearchParams(location.search);
    query.set("at", String(from));
    batch = fetchText(`/games/${model.id}/frames?${query}`).then(({ text }) => JSON.parse(text));
    batch.catch(() => batches.delete(from));
    batches.set(from, batch);
  }
  return (await batch)[step - from];
}

function keepInSight() {
  const list = one("#moves", HTMLElement);
  const current = one("#moves [aria-current]", HTMLElement);
  if (list) list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : list.scrollHeight * Math.sign(shown);
}
