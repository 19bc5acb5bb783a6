// Holding one's own secret: does in the browser all that the moderator does for a slip that it holds.

import { offerChoice, prepareToHandOver, prepareToHold, wantsToHold } from "./custody-choice.js";
import { chosenSlips, namedSlip, sealedMove, splitKeyword, typedMove, withOpenings } from "./custody-commands.js";
import { Hand, custody, trim } from "./custody-hand.js";
import { offerRecovery, saveFreeText, showSecrets } from "./custody-panel.js";
import { all, complain, reveal } from "./dom.js";
import { fetchPage } from "./net.js";
import { judgeOffers, offers } from "./offers.js";
import { model, refresh, root } from "./page.js";
import { checkReceipt } from "./receipts.js";

/** So many of the longest openings fit in one request. */
const AT_ONCE = 10;
/** How long the page waits before it sends again what the server has refused or not recorded. */
const PAUSE = 5000;

let dutyTimer = 0;
/** @type {string | undefined} */
let lastDuty;

/** Adds to each rendering of a page that has a seal to make, or slips in hand. */
export async function render() {
  const page = root();
  clearTimeout(dutyTimer);
  reveal("no-crypto", !crypto.subtle);
  if (!crypto.subtle || !custody()) return;
  if (!custody().holds) return offerChoice();

  const hand = await Hand.find();
  if (page !== root()) return;
  showSecrets(hand);
  offerRecovery(hand, render);
  // A conditional move is played by the server, which can only play what needs no slip.
  const isPlanning = page.dataset.planning !== undefined;
  judgeOffers((offer) => (isPlanning ? !offer.needs && !offer.opens : hand.allows(offer)));
  if (isPlanning) return all("#move-text", HTMLInputElement).forEach((field) => (field.readOnly = true));

  const [only, ...others] = offers();
  const mayDefault = hand.missing.length === 0 && others.length === 0 && only?.text === hand.state.default;
  const duty = mayDefault ? only.text : hand.open(hand.state.wanted).slice(0, AT_ONCE).join("\n");
  reveal("duty", Boolean(duty));
  if (duty) keepTrying(duty, page);
}

/**
 * Sends what the player owes, for as long as this rendering is on show. The page is not busy
 * meanwhile, so that nothing the player does is passed over.
 * @param {string} duty
 * @param {HTMLElement} page
 */
function keepTrying(duty, page) {
  const turn = String(model.turn);
  const send = async () => {
    const text = (await rewrite(new URLSearchParams({ text: duty }))) ?? duty;
    const { refusal } = await fetchPage(`/games/${model.id}`, new URLSearchParams({ text, turn }));
    await refresh();
    if (refusal && page === root()) complain(refusal);
  };
  const attempt = async () => {
    if (page !== root()) return;
    lastDuty = turn + duty;
    await send().catch(complain);
    if (page === root()) dutyTimer = setTimeout(attempt, PAUSE);
  };
  clearTimeout(dutyTimer);
  dutyTimer = setTimeout(attempt, lastDuty === turn + duty ? PAUSE : 0);
}

/**
 * Gives the text to send in place of a form, which tells the server nothing more than the rules do;
 * or nothing if the form may go as it is.
 * @param {URLSearchParams} fields
 * @returns {Promise<string | undefined>}
 */
export async function rewrite(fields) {
  const [state, text] = [custody(), fields.get("text") ?? ""];
  const keyword = splitKeyword(text)[0];
  if (!state.holds) {
    if (keyword !== "seal") return undefined;
    if (!wantsToHold()) return void (await prepareToHandOver());
  }
  const isPlain = ["say", "block", "if"].includes(keyword) || state.words.includes(text);
  if (isPlain) return undefined;
  if (!crypto.subtle) throw new Error("This browser cannot use your secret here, so nothing was sent.");
  if (!(await checkReceipt())) throw new Error("Nothing was sent, because the server's record is in dispute.");
  if (!state.holds) await prepareToHold();

  const hand = await Hand.find();
  if (!state.holds) return seal(chosenSlips(fields, hand), hand);
  if (fields.has("text-more")) return seal(namedSlip(fields.get("text-more") ?? ""), hand);
  if (keyword === "open") return text;
  const typed = trim(fields.get("text-move") ?? text);
  if (hand.isFreeText) return atOpenTable(typed, hand);
  return fields.has("text-move") ? typedMove(typed, hand) : (withOpenings(text, hand) ?? typedMove(text, hand));
}

/** @param {Record<string, string>} slips @param {Hand} hand */
async function seal(slips, hand) {
  const command = await hand.commit(slips);
  if (hand.isFreeText) saveFreeText(hand);
  return command;
}

/** @param {string} text @param {Hand} hand */
async function atOpenTable(text, hand) {
  const [keyword, rest] = splitKeyword(text);
  if (keyword === "seal") return seal(namedSlip(rest), hand);
  if (keyword === "reveal" && hand.openings.has(rest)) return hand.open([rest])[0];
  const { cover } = hand.state;
  const move = cover ? sealedMove(text, hand) : undefined;
  if (cover && move !== undefined) return hand.commit({ [cover]: move });
  // The server would refuse a seal on a later line, but only once it had seen it.
  if (text.split("\n").some((line) => splitKeyword(trim(line))[0] === "seal")) throw new Error("Send a seal by itself. Nothing was sent.");
  return undefined;
}
