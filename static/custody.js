// Holding one's own secret: does in the browser all that the moderator does for a slip that it holds.

import { Hand, custody } from "./custody-hand.js";
import { offerChoice, offerRecovery, requirePhrase, reveal, saveFreeText, showSecrets, wantsToHold } from "./custody-panel.js";
import { readMove, readSeal, trim } from "./custody-typing.js";
import { judgeOffers, offers } from "./offers.js";
import { all, model, root } from "./page.js";
import { checkReceipt } from "./receipts.js";
import { send } from "./send.js";

/** Commands that say nothing of a slip. Any other text is read here before it may leave. */
const HARMLESS = /^((accept|decline|draw|end|claim|resign|abort|mute|unmute|rematch|show|help|if none)$|(say|block|unblock) )/i;
/** The most commands that the server takes in one text. */
const AT_ONCE = 10;

/** @type {string | undefined} what was last sent unasked, which is not tried twice */
let lastDuty;

/** Adds to each rendering of a page that has a seal to make, or slips in hand. */
export async function render() {
  const [page, { holds }] = [root(), custody()];
  const isSecure = Boolean(crypto.subtle);
  reveal("no-crypto", !isSecure);
  if (!isSecure) return;
  if (!holds) return offerChoice();

  const hand = await Hand.find();
  if (page !== root()) return;
  showSecrets(hand);
  offerRecovery(hand, () => location.reload());
  // A conditional move is played by the server, which can only play what needs no slip.
  const isPlanning = page.dataset.planning !== undefined;
  judgeOffers((offer) => (isPlanning ? !offer.needs && !offer.opens : hand.allows(offer)));
  if (isPlanning) return all("#move-text", HTMLInputElement).forEach((field) => (field.readOnly = true));

  const [only, ...others] = offers();
  const mayDefault = hand.missing.length === 0 && others.length === 0 && only?.text === hand.state.default;
  const duty = mayDefault ? only.text : hand.open(hand.state.wanted).slice(0, AT_ONCE).join("\n");
  if (!duty || lastDuty === model.turn + duty) return;
  lastDuty = model.turn + duty;
  await send(duty);
}

/** Turns a command into one that tells the server nothing more than the rules do. @param {string} typed */
export async function rewrite(typed) {
  const state = custody();
  const text = trim(typed);
  const [, word, rest] = text.match(/^(\S*)\s*(.*)$/s) ?? [];
  const keyword = word.toLowerCase();
  if (HARMLESS.test(text) || (!state.holds && !(keyword === "seal" && wantsToHold()))) return typed;
  if (!crypto.subtle) throw new Error("This browser cannot use your secret here, so nothing was sent.");
  if (!(await checkReceipt())) throw new Error("Nothing was sent, because the server's record is in dispute.");

  const hand = await Hand.find();
  const isFreeText = state.choices.questions.some(({ answers }) => answers.length === 0);
  if (keyword === "seal") {
    const slips = readSeal(trim(rest), state);
    if (!state.holds) await requirePhrase();
    const commit = await hand.commit(slips);
    if (isFreeText) saveFreeText();
    return commit;
  }
  if (text === hand.open(state.wanted).slice(0, AT_ONCE).join("\n")) return text;
  if (isFreeText && keyword === "reveal") return hand.open([rest])[0] ?? text;
  if (isFreeText && keyword === "move") return state.cover ? hand.commit({ [state.cover]: trim(rest) }) : text;
  if (keyword === "if" && root().dataset.planning !== undefined) return text;
  if (keyword === "if") throw new Error("You hold your own secret, so add a conditional move on the board.");

  const isListed = model.offers.some((offer) => offer.text === text);
  const ending = state.endings.find((words) => !isListed && text.toLowerCase().endsWith(words)) ?? "";
  const offer = readMove(text.slice(0, text.length - ending.length), model.offers.filter((each) => hand.allows(each)));
  return [offer.text + ending, ...hand.openWith(offer)].join("\n");
}
