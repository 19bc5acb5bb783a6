// The phrases and openings that this browser keeps, and whose they are.
//
// `held.FINGERPRINT` has a phrase, and then the openings of free text that it salted. The server says
// which fingerprints are the player's. `phrases` and `openings.GAME` have no owner: version 0.1 kept
// everything so. They open the slips that they fit, and salt no new seal.

import { fingerprint, hash, newPhrase, signInToken } from "./custody-phrase.js";
import { download, keep, kept, namesUnder } from "./keep.js";
import { fetchPage } from "./net.js";

/**
 * @typedef {object} Holding what `src/web/pages/holding.rs` says
 * @property {string} handle
 * @property {boolean} holds_secrets
 * @property {string[]} fingerprints
 */

/** The fingerprints that have been added since the page was rendered. @type {string[]} */
const added = [];

/** Changes one of the player's settings. @param {Record<string, string>} fields */
export async function changeSetting(fields) {
  const { response, refusal } = await fetchPage("/account", new URLSearchParams(fields));
  if (!response.ok || response.redirected) throw new Error(refusal ?? "You are no longer signed in. Load this page again.");
}

/** @param {string[]} lines phrases, and then any openings */
export function savePhrases(lines) {
  download("sealpost-recovery-phrase.txt", [`Your recovery phrase for ${location.host}. Whoever has it can read your secrets, and may sign in as you.`, ...lines]);
}

export class Store {
  /** @param {Holding} holding */
  constructor({ handle, fingerprints }) {
    this.fingerprints = [...new Set([...added, ...fingerprints])];
    this.draftName = `draft.${handle.toLowerCase()}`;
  }

  get #names() {
    return this.fingerprints.map((each) => `held.${each}`);
  }

  /** The player's own, the newest first. */
  get phrases() {
    return this.#names.flatMap((name) => kept(name).slice(0, 1));
  }

  get unownedPhrases() {
    return kept("phrases").filter((phrase) => !this.phrases.includes(phrase));
  }

  /** The openings that no phrase could bring back, of all games. */
  get openings() {
    return [...this.#names.flatMap((name) => kept(name).slice(1)), ...namesUnder("openings.").flatMap(kept)];
  }

  /** @param {string[]} lines all of one game */
  keepOpenings(lines) {
    if (lines.length === 0) return;
    const name = this.#names.find((each) => kept(each).length > 0) ?? `openings.${lines[0].split(" ")[1]}`;
    keep(name, [...kept(name), ...lines]);
  }

  /** A new phrase to offer. It is the same in every tab, until the player has shown their copy. */
  async draft() {
    const fresh = await newPhrase();
    if (kept(this.draftName).length === 0) keep(this.draftName, [fresh]);
    return kept(this.draftName)[0];
  }

  /** @param {string} phrase */
  async isOwn(phrase) {
    return this.fingerprints.includes(await fingerprint(phrase));
  }

  /** Makes a phrase that the player has entered theirs. @param {string} phrase */
  async adopt(phrase) {
    const print = await fingerprint(phrase);
    // One from elsewhere may have been shared, and so is not given the power to sign in.
    const signsIn = kept(this.draftName).includes(phrase);
    keep(`held.${print}`, [phrase, ...kept(`held.${print}`)]);
    navigator.storage?.persist?.();
    if (!this.fingerprints.includes(print)) {
      await changeSetting({ do: "add-phrase", fingerprint: print, "token-hash": signsIn ? await hash(await signInToken(phrase)) : "" });
      added.unshift(print);
      this.fingerprints.unshift(print);
    }
    keep(this.draftName, []);
  }

  /** Everything of the player's, and everything that has no owner. */
  forget() {
    for (const name of [...this.#names, ...namesUnder("openings."), "phrases", "holds", this.draftName]) keep(name, []);
  }
}
