// Answering the questions of a seal by pointing at the board.

import { Board } from "./board.js";
import { all } from "./dom.js";

/** @param {HTMLElement} element the main board @param {HTMLFormElement} form */
export function pointAtAnswers(element, form) {
  const board = new Board(element);
  const radios = (/** @type {ParentNode} */ within) => all("input[data-square]", HTMLInputElement, within);
  const squares = (/** @type {HTMLInputElement[]} */ inputs) => inputs.map((input) => input.dataset.square ?? "");
  const questions = all("fieldset", HTMLFieldSetElement, form).filter((question) => radios(question).length > 0);
  const unanswered = () => questions.find((question) => !question.querySelector(":checked"));
  let current = unanswered() ?? questions[0];
  const headline = document.getElementById("headline");
  const title = headline?.textContent ?? "";

  function show() {
    if (questions.length > 1) tellApart();
    board.mark("target", current ? squares(radios(current)) : []);
    board.mark("selected", squares(radios(form).filter((input) => input.checked)));
  }

  /** Says which question the board is asking, and which one each chosen square answers. */
  function tellApart() {
    for (const question of questions) question.classList.toggle("current", question === current);
    // The form's first question is right below the headline already.
    const isFirst = current === form.querySelector("fieldset");
    if (headline) headline.textContent = isFirst ? title : (current.querySelector("legend")?.textContent ?? "");
    for (const [square, button] of board.buttons) {
      const answered = questions.filter((question) => question.querySelector(`[data-square="${square}"]:checked`));
      button.dataset.answers = answered.map((question) => question.name).join("\n");
    }
  }

  board.listen({
    tap(square) {
      const input = current && radios(current).find((each) => each.dataset.square === square);
      if (!input) return;
      input.checked = true;
      current = unanswered() ?? current;
      show();
    },
    lift: () => false,
    drop() {},
  });
  for (const question of questions) {
    question.onclick = question.onchange = () => {
      current = question;
      show();
    };
  }
  element.classList.add("sealing");
  show();
}
