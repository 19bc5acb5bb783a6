// The one way by which the game page sends a command.

import { complain } from "./dom.js";
import { fetchText, sleep } from "./net.js";
import { busyWith, model, visit } from "./page.js";

/** @type {Promise<typeof import("./custody.js")> | undefined} */
let loading;

/** The script for holding a secret, on a page that has one to seal or hold. Most never need it. */
export function custodyScript() {
  if (!document.getElementById("custody")) return undefined;
  return (loading ??= import("./custody.js").catch(async (error) => {
    // A browser does not ask again for a module that has failed, until the page is loaded anew.
    complain("Part of this page did not arrive, so it will load again.");
    await sleep(3000);
    await fetchText(location.href);
    location.reload();
    throw error;
  }));
}

/**
 * Posts a command's fields for the turn on show. Answers whether it was taken. Nothing leaves a page
 * that may hold a secret until that script has loaded and seen it.
 * @param {URLSearchParams} fields
 */
export function send(fields) {
  const [turn, url] = [String(model.turn), `/games/${model.id}${location.search}`];
  return busyWith(async () => {
    const text = await (await custodyScript())?.rewrite(fields);
    const sent = text === undefined ? fields : new URLSearchParams({ text });
    sent.set("turn", turn);
    return visit(url, sent);
  });
}

/** @param {string} text */
export const sendText = (text) => send(new URLSearchParams({ text }));

/** Posts a form of the game page. @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
export function submit(form, submitter) {
  const fields = new URLSearchParams([...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]));
  const action = form.getAttribute("action");
  if (action && action !== `/games/${model.id}`) return busyWith(() => visit(action + location.search, fields));
  return send(fields);
}
