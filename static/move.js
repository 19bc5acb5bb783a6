// Choosing an action on the board. A choice only fills in the move form: nothing is sent until the
// player confirms it.

import { Board } from "./board.js";
import { all, complain, one } from "./dom.js";
import { placeGuess } from "./guesses.js";
import { offers } from "./offers.js";
import { announce } from "./page.js";

/** @typedef {import("./page.js").Offer} Offer */

export class Mover {
  /** @type {string | undefined} */
  selected;
  /** @type {Offer | undefined} what was chosen by pointing, which unlike typing has one meaning */
  picked;

  /** @param {HTMLElement} element the main board */
  constructor(element) {
    this.form = one("#move", HTMLFormElement);
    this.input = one("#move-text", HTMLInputElement);
    this.aside = one("#aside", HTMLDetailsElement);
    this.boards = [element, ...all("#aside-board", HTMLElement)].map((each) => new Board(each));
    for (const board of this.boards) {
      board.listen({
        tap: (square) => placeGuess(board, square) || this.#tap(square),
        lift: (square) => (this.#select(square), true),
        drop: (square) => this.#reach(square),
      });
    }
    // The list of suggestions is for a browser without scripts. Here it would cover the button.
    this.input?.removeAttribute("list");
    this.input?.addEventListener("input", () => ((this.picked = undefined), this.show()));
    this.form?.addEventListener("reset", (event) => (event.preventDefault(), this.#select(undefined)));
    // Each new rendering toggles it too, so only a move that was pointed at is dropped, and never a typed one.
    this.aside?.addEventListener("toggle", () => (this.picked ? this.#select(undefined) : this.show()));
    for (const button of all("button[data-offer]", HTMLButtonElement)) {
      button.onclick = (event) => {
        event.preventDefault();
        this.#choose(offers().find((offer) => offer.text === button.value));
      };
    }
    this.show();
  }

  get board() {
    return this.boards[this.aside?.open ? 1 : 0];
  }

  /** The offer that the form names exactly. */
  get chosen() {
    const text = this.input?.value.trim();
    return this.picked ?? offers().find((offer) => offer.label === text || offer.text === text);
  }

  /** The offers that are made on the board on show. */
  get #here() {
    return offers().filter((offer) => offer.squares && (offer.kind === "aside") === Boolean(this.aside?.open));
  }

  show() {
    const [here, chosen] = [this.#here, this.chosen];
    const squares = chosen && here.includes(chosen) ? chosen.squares : undefined;
    const starts = [...new Set(here.map((offer) => offer.squares?.[0] ?? ""))];
    // An aside is about one man, so there is nothing to pick up first.
    if (this.aside?.open && starts.length === 1) this.selected = starts[0];
    const reached = here.filter((offer) => !chosen && offer.squares?.[0] === this.selected);

    for (const board of this.boards) {
      board.restore();
      board.element.querySelector(".picker")?.remove();
    }
    if (squares && chosen?.kind !== "special") this.board.preview(...squares, chosen?.figure);
    this.board.mark("movable", starts);
    this.board.mark("selected", squares ?? (this.selected ? [this.selected] : []));
    this.board.mark("target", reached.map((offer) => offer.squares?.[1] ?? ""));

    if (this.aside) this.aside.hidden = !offers().some((offer) => offer.kind === "aside");
    for (const button of all("button[data-offer]", HTMLButtonElement)) {
      button.hidden = !offers().some((offer) => offer.text === button.value);
    }
    for (const button of all("#play", HTMLButtonElement)) {
      button.textContent = chosen ? "Confirm" : (button.dataset.verb ?? "");
    }
    for (const button of all("#cancel", HTMLButtonElement)) button.hidden = !chosen;
  }

  /**
   * While an aside is unfolded, a typed square may be meant for its board. Asks, and answers whether
   * it has.
   */
  asksAboutSquare() {
    const square = this.input?.value.match(/^[^a-z]*([a-h][1-8])[^a-z0-9]*$/i)?.[1].toLowerCase();
    if (!square || !this.aside?.open || this.picked) return false;
    const title = this.aside.querySelector("summary")?.textContent;
    const meant = this.#here.filter((offer) => offer.squares?.[1] === square).map((offer) => offer.label);
    const advice = meant.length > 0 ? `For ${meant.join(" or ")}, write that or tap the square. ` : "";
    complain(`Nothing was played, because ${title} is unfolded. ${advice}For an ordinary move, fold it first.`);
    return true;
  }

  /** @param {string} square */
  #tap(square) {
    if (!this.chosen && this.#reach(square)) return;
    const canMove = this.#here.some((offer) => offer.squares?.[0] === square);
    this.#select(canMove && square !== this.selected ? square : undefined);
  }

  /** @param {string | undefined} square */
  #select(square) {
    if (this.input && (square || this.chosen)) this.input.value = "";
    this.selected = square;
    this.picked = undefined;
    this.show();
    const labels = this.#here.filter((offer) => offer.squares?.[0] === square).map((offer) => offer.label);
    if (square) announce(`From ${square}: ${labels.join(", ")}.`);
  }

  /** Takes the selected man to a square, if it can go there. @param {string} square */
  #reach(square) {
    const fitting = this.#here.filter(({ squares }) => squares?.[0] === this.selected && squares?.[1] === square);
    if (fitting.length > 1) this.#pick(fitting);
    else if (fitting.length === 1) this.#choose(fitting[0]);
    return fitting.length > 0;
  }

  /** Asks which of several offers is meant, as for a promotion. @param {Offer[]} fitting */
  #pick(fitting) {
    const picker = Object.assign(document.createElement("div"), { className: "picker", role: "group", ariaLabel: "Which one?" });
    for (const offer of fitting) {
      const button = Object.assign(document.createElement("button"), { type: "button", innerHTML: offer.figure ?? "" });
      button.append(offer.label);
      button.onclick = () => this.#choose(offer);
      picker.append(button);
    }
    picker.onclick = (event) => event.target === picker && this.show();
    picker.onkeydown = (event) => event.key === "Escape" && this.show();
    this.board.element.append(picker);
    picker.querySelector("button")?.focus();
  }

  /** @param {Offer | undefined} offer */
  #choose(offer) {
    if (!offer || !this.input) return;
    this.input.value = offer.label;
    this.picked = offer;
    this.selected = undefined;
    this.show();
    // A line of conditional moves is not final until it is saved.
    if (this.form?.getAttribute("action")) return this.form.requestSubmit();
    announce(`${offer.label}. Confirm to play it.`);
    document.getElementById("play")?.focus();
  }
}
