// Markers for where the other side's hidden men might be. They never leave this browser.

import { all, one } from "./dom.js";
import { model } from "./page.js";

/** @typedef {import("./board.js").Board} Board */

const key = () => `sealpost-guesses-${model.id}-${model.seat}`;
const markers = () => all("#guesses [data-guess]", HTMLButtonElement);

/** @returns {Record<string, string>} the name of the marker on each square */
const load = () => JSON.parse(localStorage.getItem(key()) ?? "{}");

/** @param {Board} board */
export function offerGuesses(board) {
  const box = one("#guesses", HTMLElement);
  if (!box) return localStorage.removeItem(key());
  box.hidden = false;
  for (const marker of markers()) {
    marker.onclick = () => {
      const wasHeld = marker.ariaPressed === "true";
      for (const other of markers()) other.ariaPressed = String(other === marker && !wasHeld);
    };
  }
  document.getElementById("clear-guesses")?.addEventListener("click", () => {
    localStorage.removeItem(key());
    draw(board);
  });
  draw(board);
}

/**
 * Puts the marker in hand on an empty square, or takes it off again. Answers whether it did.
 * @param {Board} board
 * @param {string} square
 */
export function placeGuess(board, square) {
  const held = markers().find((marker) => marker.ariaPressed === "true");
  if (!held?.dataset.guess) return false;
  if (board.man(square)) {
    held.ariaPressed = "false";
    return false;
  }
  const guesses = load();
  if (guesses[square] === held.dataset.guess) delete guesses[square];
  else guesses[square] = held.dataset.guess;
  localStorage.setItem(key(), JSON.stringify(guesses));
  draw(board);
  return true;
}

/** @param {Board} board */
function draw(board) {
  const guesses = load();
  board.element.querySelectorAll("use.guess").forEach((drawing) => drawing.remove());
  for (const [square, button] of board.buttons) {
    const marker = board.man(square) ? undefined : markers().find((each) => each.dataset.guess === guesses[square]);
    button.dataset.guess = marker ? `guess: ${guesses[square]}` : "";
    if (marker) board.put(square, marker.innerHTML, "guess");
  }
  board.mark("guessed", Object.keys(guesses));
}
