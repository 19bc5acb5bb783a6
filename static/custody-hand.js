// The player's own slips: found again from the phrase, and sealed so that they can be.

import { hash, stem } from "./custody-phrase.js";
import { Store } from "./custody-store.js";
import { embedded } from "./dom.js";
import { randomHex } from "./net.js";
import { model } from "./page.js";

/**
 * @typedef {object} Answer
 * @property {string} value
 * @property {string} label
 * @property {Record<string, string>} slips
 *
 * @typedef {object} Touch how one square is drawn for a seat that sealed `slips`
 * @property {Record<string, string>} slips
 * @property {string} square
 * @property {[string, string]} [man] the name of its drawing, and what it is called
 * @property {boolean} marked
 *
 * @typedef {object} Custody what `src/web/pages/game/custody.rs` says
 * @property {{questions: {name: string, answers: Answer[]}[], presets: {name: string, answers: string[]}[]}} choices
 * @property {boolean} holds whether the player has sealed, and holds the slips
 * @property {import("./custody-store.js").Holding} holder
 * @property {{name: string, commitment: string, nonce: string | null, covers: boolean}[]} shut
 * @property {Record<string, string>} opened
 * @property {string[]} wanted
 * @property {string | null} default
 * @property {string | null} cover
 * @property {string[]} endings words that may follow a move, and that no offer lists
 * @property {Record<string, {means: string[], resembles?: string[]}>} spellings the offers that each fits
 * @property {string[]} words the commands that are one word
 * @property {string[]} keywords those of the other commands that can name no slip
 * @property {Touch[]} touches
 * @property {number} max_text
 * @property {boolean} many_lines whether a slip's text may have several, escaped
 */

/** @param {Document} page @returns {Custody} */
export const custody = (page = document) => embedded("custody", page);

/** What the server takes off the ends of a line. A slip that kept it could never be opened. */
const BLANK = "[\\p{White_Space}\\u00ad\\u061c\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u2069\\ufe0e\\ufeff]";

/** @param {string} text */
export const trim = (text) => text.replace(new RegExp(`^${BLANK}+|${BLANK}+$`, "gu"), "").replace(/\r\n?/g, "\n");

/** A player's text as a slip's value. `Customs::to_slip` does the same. @param {string} text */
export const escapeLines = (text) => text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
/** @param {string} value */
export const unescapeLines = (value) => value.replace(/\\([\\n])/g, (_, next) => (next === "n" ? "\n" : next));

/** @param {Custody} state @param {string} slip */
const valuesOf = ({ choices }, slip) => choices.questions.flatMap(({ answers }) => answers.flatMap(({ slips }) => slips[slip] ?? []));
/** @param {string} slip @param {string} nonce */
const place = (slip, nonce) => ({ game: model.id, seat: model.seat ?? "", slip, nonce });

export class Hand {
  /** @type {Map<string, string>} the opening of each shut slip that has been found */
  openings = new Map();
  /** @type {string | undefined} a phrase that salted one of them */
  salting;

  /** @param {Custody} state */
  constructor(state) {
    this.state = state;
    this.store = new Store(state.holder);
  }

  /**
   * Tries each choice with each phrase against the published commitments.
   * @param {{texts?: string[], phrases?: string[], openings?: string[]}} more what the player has just entered
   */
  static async find({ texts = [], phrases = [], openings = [] } = {}) {
    const hand = new Hand(custody());
    const { state, store } = hand;
    const allPhrases = [...phrases, ...store.phrases, ...store.unownedPhrases];
    const saved = [...openings, ...store.openings];
    for (const { name, commitment, nonce } of state.shut) {
      const values = [...new Set(valuesOf(state, name)), ...texts.map((text) => hand.#valueOf(text))];
      const stems = await Promise.all(allPhrases.map((phrase) => stem(phrase, place(name, nonce ?? ""))));
      const given = saved.filter((line) => line.startsWith(`sealpost-slip-v1 ${model.id} ${model.seat} ${name} `));
      for (const line of [...given, ...stems.flatMap((start) => values.map((value) => start + value))]) {
        if ((await hash(line)) !== commitment) continue;
        hand.openings.set(name, line);
        hand.salting ??= allPhrases[stems.findIndex((start) => line.startsWith(start))];
      }
    }
    return hand;
  }

  /** The phrase for a new slip: the one that this seat has used, or else the player's newest. */
  get phrase() {
    return this.salting ?? this.store.phrases.at(0);
  }

  get isFreeText() {
    return this.state.choices.questions.some(({ answers }) => answers.length === 0);
  }

  /** @param {string} text */
  #valueOf(text) {
    return this.state.many_lines ? escapeLines(text) : text;
  }

  get missing() {
    return this.state.shut.map(({ name }) => name).filter((name) => !this.openings.has(name));
  }

  /** @param {string} slip */
  value(slip) {
    return this.openings.get(slip)?.split(" ").slice(5).join(" ") ?? this.state.opened[slip];
  }

  /** @param {Record<string, string>} slips */
  sealed(slips) {
    return Object.entries(slips).every(([slip, value]) => this.value(slip) === value);
  }

  /** @param {import("./page.js").Offer} offer */
  allows({ needs = {}, opens = {} }) {
    const isMet = Object.entries(needs).every(([slip, values]) => values.includes(this.value(slip)));
    return isMet && Object.keys(opens).every((slip) => this.value(slip) !== undefined);
  }

  /** The commands that open those of `slips` that are in hand. @param {string[]} slips */
  open(slips) {
    return slips.filter((slip) => this.openings.has(slip)).map((slip) => `open ${this.openings.get(slip)}`);
  }

  /** The commands that must go with an action. @param {import("./page.js").Offer} offer */
  openWith({ opens = {} }) {
    return this.open(Object.keys(opens).filter((slip) => opens[slip].includes(this.value(slip))));
  }

  /** Salts slips, and gives the command that publishes only their hashes. @param {Record<string, string>} slips */
  async commit(slips) {
    const [phrase, nonce] = [this.phrase, randomHex()];
    if (!phrase) throw new Error("This browser does not have your recovery phrase. Enter it first.");
    let command = `commit nonce=${nonce}`;
    for (const [slip, text] of Object.entries(slips)) {
      const value = this.#valueOf(text);
      // The table would take the commitment to such a text, and never its opening.
      if (!value || [...value].length > this.state.max_text) throw new Error(`Write 1 to ${this.state.max_text} characters.`);
      if (value.includes("\n")) throw new Error("At this table, a text is one line.");
      const opening = (await stem(phrase, place(slip, nonce))) + value;
      if (this.isFreeText) this.store.keepOpenings([opening]);
      command += ` ${slip}=${await hash(opening)}`;
    }
    return command;
  }
}
