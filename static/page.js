// The game page is rendered by the server. This module swaps in each new rendering, and tells the
// other modules, which add to it afresh.

import { all, complain, embedded } from "./dom.js";
import { fetchPage, oneAtATime } from "./net.js";

/**
 * @typedef {object} Offer
 * @property {string} text the canonical spelling
 * @property {string} label
 * @property {"move" | "aside" | "special"} kind
 * @property {[string, string]} [squares]
 * @property {string} [figure] markup for the man that it makes, where several share their squares
 * @property {Record<string, string[]>} [needs]
 * @property {Record<string, string[]>} [opens]
 *
 * @typedef {object} Model
 * @property {string} id
 * @property {string | null} seat
 * @property {string} status
 * @property {number} turn
 * @property {number} steps the length of the history
 * @property {Offer[]} offers
 */

/** @param {Document} page @returns {Model} */
const read = (page) => embedded("model", page);

/** What the server says of the game, as of the present rendering. */
export let model = read(document);

export const root = () => /** @type {HTMLElement} */ (document.getElementById("game"));

/** @type {(() => void)[]} */
const renderers = [];
let requests = 0;
let isBusy = false;

/** Runs `render` now, and again after each swap. @param {() => void} render */
export function onRender(render) {
  renderers.push(render);
  render();
}

/** Tells a screen reader. @param {string} text */
export function announce(text) {
  const region = document.getElementById("announcer");
  if (region) region.textContent = text;
}

/** Fetches the page again, and shows it if the game has changed. */
export const refresh = oneAtATime(async () => {
  const request = ++requests;
  const { page } = await fetchPage(location.href);
  const fresh = page.getElementById("game");
  if (request !== requests || !fresh || fresh.dataset.stamp === root().dataset.stamp) return;
  if (read(page).turn === model.turn && root().dataset.planning !== undefined) return;
  swap(page, true);
});

/**
 * Runs one thing that the player has asked for, and shows any error of it. While it runs, a second
 * tap does nothing.
 * @param {() => Promise<boolean>} task answers whether it was done
 */
export async function busyWith(task) {
  if (isBusy) return false;
  [isBusy, root().ariaBusy] = [true, "true"];
  try {
    return await task();
  } catch (error) {
    complain(error);
    return false;
  } finally {
    [isBusy, root().ariaBusy] = [false, null];
  }
}

/**
 * Follows a link or posts a form without leaving the page. Answers whether the server took it.
 * @param {string} url
 * @param {URLSearchParams} [fields]
 */
export async function visit(url, fields) {
  const earlier = requests;
  const { response, page, refusal, wasRetried } = await fetchPage(url, fields);
  if (!page.getElementById("game")) {
    if (response.ok) location.assign(response.url);
    else complain(refusal ?? "The server could not do that. Try again in a moment.");
    if (!response.ok) refresh();
    return false;
  }
  // A refresh that began meanwhile may have been for a later change than this page shows.
  const mayBeStale = requests++ !== earlier || wasRetried;
  if (!fields || response.redirected) history.replaceState(null, "", response.url);
  swap(page, !fields || Boolean(refusal));
  if (mayBeStale) refresh();
  document.querySelector("#notices > *")?.scrollIntoView({ block: "nearest" });
  return !refusal;
}

/** @param {Document} page @param {boolean} keepTyping false once a form has been taken */
function swap(page, keepTyping) {
  const [old, fresh] = [root(), /** @type {HTMLElement} */ (page.getElementById("game"))];
  const isSameTurn = keepTyping && read(page).turn === model.turn && read(page).id === model.id;
  const focused = document.activeElement?.id;
  for (const before of all("details[id], input[id]:not([type=file]), textarea[id]", HTMLElement, old)) {
    const after = page.getElementById(before.id);
    if (before.dataset.turnly !== undefined && !isSameTurn) continue;
    if (before instanceof HTMLDetailsElement && after instanceof HTMLDetailsElement) after.open ||= before.open;
    if (keepTyping && before instanceof HTMLInputElement && after instanceof HTMLInputElement && !after.readOnly) {
      [after.value, after.checked] = [before.value, before.checked];
    }
    if (keepTyping && before instanceof HTMLTextAreaElement && after instanceof HTMLTextAreaElement) after.value = before.value;
  }
  const notices = page.getElementById("notices");
  if (isSameTurn && !notices?.hasChildNodes()) notices?.append(...all("#notices > *", HTMLElement));
  model = read(page);
  document.title = page.title;
  fresh.ariaBusy = old.ariaBusy;
  old.replaceWith(fresh);
  renderers.forEach((render) => render());
  if (focused) (document.getElementById(focused) ?? document.getElementById("headline"))?.focus({ preventScroll: true });
  if (fresh.dataset.news !== old.dataset.news) announce(fresh.dataset.news ?? "");
}
