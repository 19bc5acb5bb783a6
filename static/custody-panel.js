// What a player who holds their own slips is shown of them, and the way to get them back.

import { Board } from "./board.js";
import { Hand, trim, unescapeLines } from "./custody-hand.js";
import { readPhrase } from "./custody-phrase.js";
import { all, complain, make, onPress, one, reveal, showCodes } from "./dom.js";
import { download } from "./keep.js";
import { model } from "./page.js";

const WRONG_PHRASE = "That is a recovery phrase, but not the one that this secret was sealed with.";

/** @param {Hand} hand */
export function saveFreeText({ store }) {
  download(`${model.id}-openings.txt`, store.openings.filter((line) => line.startsWith(`sealpost-slip-v1 ${model.id} ${model.seat} `)));
}

/** Asks for what this browser lacks. @param {Hand} hand @param {() => void} found */
export function offerRecovery(hand, found) {
  const field = one("#recovery-text", HTMLTextAreaElement);
  reveal("recovery", hand.missing.length > 0 || (hand.isFreeText && !hand.phrase));
  for (const form of all("#recovery", HTMLFormElement)) {
    form.onsubmit = async (event) => {
      event.preventDefault();
      event.stopPropagation();
      try {
        await recover(trim(field?.value ?? ""), hand);
        form.reset();
        document.getElementById("notices")?.replaceChildren();
        found();
      } catch (error) {
        complain(error);
      }
    };
  }
}

/** @param {string} text a phrase, saved openings, a file with either, or the free text that was sealed @param {Hand} before */
async function recover(text, before) {
  const openings = text.split("\n").map(trim).filter((line) => line.startsWith("sealpost-slip-v1 "));
  const { store, isFreeText } = before;
  const mayBeText = await Hand.find({ texts: [text], openings });
  const isFound = mayBeText.missing.length < before.missing.length;
  const phrase = await readPhrase(text).catch((error) => {
    if (!isFound) throw openings.length > 0 ? new Error("That opening fits none of your missing slips.") : error;
  });
  if (phrase) {
    const after = await Hand.find({ phrases: [phrase], openings });
    // With its free text lost, a slip cannot say which phrase salted it.
    const fits = after.salting === phrase || (await store.isOwn(phrase)) || (isFreeText && after.openings.size === 0);
    if (!fits || (!isFreeText && after.missing.length > 0)) throw new Error(WRONG_PHRASE);
    await store.adopt(phrase);
  }
  store.keepOpenings([...mayBeText.openings.values()]);
}

/** Shows the slips in hand as the server shows those that it holds. @param {Hand} hand */
export function showSecrets(hand) {
  const { choices, shut, touches, many_lines } = hand.state;
  const chosen = choices.questions.flatMap(({ name, answers }) => {
    const answer = answers.find(({ slips }) => hand.sealed(slips) && Object.keys(slips).some((slip) => hand.openings.has(slip)));
    return answer ? [row(name, answer.label)] : [];
  });
  const texts = shut.filter(({ name }) => hand.isFreeText && hand.openings.has(name));
  const written = texts.map(({ name, covers }) => row(name, many_lines ? unescapeLines(hand.value(name)) : hand.value(name), !covers));
  document.getElementById("held")?.replaceChildren(...chosen, ...written);
  showCodes("held-openings", [...hand.openings.values()]);
  reveal("holding", hand.openings.size > 0);
  reveal("save-openings", written.length > 0);
  onPress("save-openings", () => saveFreeText(hand));
  for (const element of all("#board", HTMLElement)) touches.filter(({ slips }) => hand.sealed(slips)).forEach((touch) => draw(new Board(element), touch));
}

/** @param {string} name @param {string} meaning @param {boolean} mayReveal */
function row(name, meaning, mayReveal = false) {
  const [form, sentence] = [Object.assign(document.createElement("form"), { className: "row spread" }), make("p", `Your ${name}: `)];
  sentence.append(make("strong", meaning));
  form.append(sentence);
  if (mayReveal) form.append(Object.assign(make("button", "Reveal to all"), { className: "small", name: "text", value: `reveal ${name}` }));
  return form;
}

/** @param {Board} board @param {import("./custody-hand.js").Touch} touch */
function draw(board, { square, man, marked }) {
  const drawing = (/** @type {string} */ name) => board.element.querySelector("use")?.getAttribute("href")?.replace(/#.*/, `#${name}`) ?? "";
  if (man) {
    board.man(square)?.setAttribute("href", drawing(man[0]));
    board.man(square)?.setAttribute("data-name", man[1]);
  }
  if (!marked) return;
  const mark = document.createElementNS("http://www.w3.org/2000/svg", "use");
  const attributes = { href: drawing("secret"), class: "secret", stroke: "none", ...board.corner(square) };
  for (const [name, value] of Object.entries(attributes)) mark.setAttribute(name, String(value));
  board.element.querySelector("use")?.parentNode?.append(mark);
}
