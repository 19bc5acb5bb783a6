// The recovery phrase, and the slips that are salted from it. `src/seal/phrase.rs` does the same,
// and `tests/phrase-vectors.json` holds the two together.

/**
 * The public facts that a slip's salt is derived from.
 * @typedef {{game: string, seat: string, slip: string, nonce: string}} Place
 */

const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);
/** @param {Iterable<number>} bytes */
const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
/** @param {Uint8Array<ArrayBuffer>} bytes */
const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
const random = () => crypto.getRandomValues(new Uint8Array(16));

/** The SHA-256 of a text, in hex. @param {string} text */
export const hash = async (text) => hex(await sha256(utf8(text)));

export const newPhrase = () => spell(random());

/** Sixteen bytes and their checksum, in groups of four characters. @param {Uint8Array<ArrayBuffer>} secret */
async function spell(secret) {
  const number = BigInt(`0x${hex(secret)}${hex((await sha256(secret)).slice(0, 4))}`);
  const digits = [...number.toString(32).padStart(32, "0")].map((digit) => ALPHABET[parseInt(digit, 32)]);
  return digits.join("").replace(/.{4}(?=.)/g, "$&-");
}

/** The canonical spelling of a phrase, typed in any case and grouping, or within its saved file. @param {string} typed */
export async function readPhrase(typed) {
  const saved = typed.match(/recovery phrase[^]*?((?:[0-9a-z]{4}-){7}[0-9a-z]{4})/)?.[1];
  const plain = (saved ?? typed).normalize("NFKC").replace(/[^0-9A-Za-z]/g, "").toLowerCase();
  const text = plain.replace(/o/g, "0").replace(/[il]/g, "1").replace(/u/g, "v");
  if (text.length !== 32) throw new Error("A recovery phrase is 32 letters and digits, in eight groups of four.");
  const number = [...text].reduce((sum, digit) => sum * 32n + BigInt(ALPHABET.indexOf(digit)), 0n);
  const phrase = await spell(Uint8Array.from({ length: 16 }, (_, i) => Number((number >> BigInt(152 - 8 * i)) & 255n)));
  if (phrase.replaceAll("-", "") !== text) throw new Error("That phrase has a typing mistake. Check it group by group.");
  return phrase;
}

/** @param {string} phrase @param {string} message */
async function derive(phrase, message) {
  const key = await crypto.subtle.importKey("raw", utf8(phrase), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8(message))));
}

/** The opening of a slip, less its value. @param {string} phrase @param {Place} place */
export async function stem(phrase, { game, seat, slip, nonce }) {
  const salt = (await derive(phrase, `sealpost-salt-v1 ${game} ${seat} ${slip} ${nonce}`)).slice(0, 32);
  return `sealpost-slip-v1 ${game} ${seat} ${slip} ${salt} `;
}

/** What the server keeps to say whose a phrase is. @param {string} phrase */
export const fingerprint = (phrase) => derive(phrase, "sealpost-fingerprint-v1");

/** The token by which a phrase signs in at this site, and at no other. @param {string} phrase */
export const signInToken = async (phrase) => `sp_${await derive(phrase, `sealpost-sign-in-v1 ${location.host}`)}`;
