// From what a holder chose or typed to what may be sent. A text that the server refused could have
// shown it the secret, so nothing is sent that is not known to be safe. No move is read here: the
// server lists the spellings of each offer, and the slips in hand choose among them.

import { trim } from "./custody-hand.js";
import { model } from "./page.js";

/** @typedef {import("./custody-hand.js").Hand} Hand */

/** The slips that a form of the seal asks for. @param {URLSearchParams} fields @param {Hand} hand @returns {Record<string, string>} */
export function chosenSlips(fields, { state: { choices }, isFreeText }) {
  if (isFreeText) return { [choices.questions[0].name]: trim(fields.get("text-secret") ?? "") };
  const preset = choices.presets.find(({ name }) => name === fields.get("text-preset"));
  const chosen = choices.questions.map(({ name, answers }, i) => {
    const answer = answers.find(({ value }) => preset?.answers[i] === value || fields.get(`text-${name}`) === `${name}=${value}`);
    if (!answer && !fields.has("text-rest")) throw new Error(`Choose your ${name} first.`);
    return answer ?? answers[crypto.getRandomValues(new Uint32Array(1))[0] % answers.length];
  });
  return Object.assign({}, ...chosen.map((answer) => answer.slips));
}

/** The slip of a text such as `bid=forty`. @param {string} text */
export function namedSlip(text) {
  const [, name, value] = trim(text).match(/^([a-z0-9-]{1,32})=(.*)$/s) ?? [];
  if (!name || name === "nonce") throw new Error("Name it with small letters, digits or hyphens, like bid=forty.");
  return { [name]: trim(value) };
}

/** An offer's text, with the openings that it calls for. @param {string} text @param {Hand} hand */
export function withOpenings(text, hand, ending = "") {
  const offer = model.offers.find((each) => each.text === text);
  if (offer && !hand.allows(offer)) throw new Error("Your secret does not allow that, so nothing was sent.");
  return offer && [offer.text + ending, ...hand.openWith(offer)].join("\n");
}

/** The first word of a text in lower case, and the rest. @param {string} text */
export function splitKeyword(text) {
  const [, word, rest] = text.match(/^(\S*)\s*(.*)$/s) ?? [];
  return [word.toLowerCase().replace(/:$/, ""), rest];
}

/** @param {string} text @param {Hand} hand */
const isWord = (text, { state }) => state.words.includes(text.toLowerCase().replace(/[.!]+$/, ""));

/** What to send for the text in a board game's box. @param {string} text @param {Hand} hand */
export function typedMove(text, hand) {
  const { spellings, endings, keywords } = hand.state;
  if (isWord(text, hand) || text === "if none" || keywords.includes(splitKeyword(text)[0])) return text;
  const ending = endings.find((words) => text.endsWith(words) && !Object.hasOwn(spellings, text)) ?? "";
  const spelling = text.slice(0, text.length - ending.length);
  const { means = [], resembles = [] } = Object.hasOwn(spellings, spelling) ? spellings[spelling] : {};
  const allowed = model.offers.filter((offer) => hand.allows(offer));
  const [meant, resembled] = [means, resembles].map((texts) => allowed.filter((offer) => texts.includes(offer.text)));
  if (meant.length === 1 && resembled.length === 0) return withOpenings(meant[0].text, hand, ending);

  const ways = [...meant, ...resembled].map((offer) => (offer.label === spelling ? offer.text : offer.label));
  if (ways.length > 1) throw new Error(`${text} could mean more than one thing, so nothing was played. Write ${ways.join(" or ")}.`);
  if (ways.length > 0) throw new Error(`${text} is not one of your ordinary moves. If you mean it, write: ${ways[0]}`);
  const labels = allowed.map((offer) => offer.label).join(", ");
  throw new Error(`${text} is not listed as a move of yours, so nothing was sent. Point at the board, or write one of these: ${labels}.`);
}

/**
 * The move in an open table's box, when moves are sealed; or nothing if it is a command, which may
 * be sent as it is.
 * @param {string} text
 * @param {Hand} hand
 */
export function sealedMove(text, hand) {
  const [keyword, rest] = splitKeyword(text);
  if (keyword === "say" || isWord(text, hand)) return undefined;
  const move = keyword === "move" ? rest : text;
  const keywords = [...hand.state.keywords, "move", "seal", "reveal", "tell", "whisper"];
  const lines = move.split("\n").map(trim).slice(keyword === "move" ? 1 : 0);
  const doubtful = lines.find((line) => isWord(line, hand) || keywords.includes(splitKeyword(line)[0]));
  if (doubtful === undefined) return move;
  throw new Error(`"${doubtful}" looks like a command, so nothing was sent. To keep it in your move, put a dash before it.`);
}
