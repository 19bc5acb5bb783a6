// Puts the game page's modules together. The page is complete without them.

import { all, complain, one } from "./dom.js";
import { offerGuesses } from "./guesses.js";
import { atShown, lookAt, startHistory, stepBy, stepByKey } from "./history.js";
import { follow, refreshIn } from "./live.js";
import { Mover } from "./move.js";
import { onJudged } from "./offers.js";
import { busyWith, model, onRender, refresh, root, visit } from "./page.js";
import { checkReceipt } from "./receipts.js";
import { pointAtAnswers } from "./seal.js";
import { custodyScript, sendText, submit } from "./send.js";

/** @type {Mover | undefined} */
let mover;

onRender(() => {
  const board = one("#board", HTMLElement);
  const seal = one("#seal", HTMLFormElement);
  mover = board && !seal ? new Mover(board) : undefined;
  if (mover) offerGuesses(mover.boards[0]);
  if (board && seal) pointAtAnswers(board, seal);
  startHistory();
  refreshIn(Number(root().dataset.lapse), refresh);
  for (const chat of all("#lines", HTMLElement)) chat.scrollTop = chat.scrollHeight;
});
onJudged(() => mover?.show());

onRender(() => {
  for (const button of all("button[data-held]", HTMLButtonElement)) button.disabled = false;
  custodyScript()?.then(({ render }) => render()).catch(complain);
  if (model.seat && crypto.subtle) checkReceipt().catch(complain);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.dataset.leaves !== undefined) return;
  event.preventDefault();
  const isMove = form === mover?.form && !form.getAttribute("action");
  if (isMove && mover?.picked) sendText(mover.picked.text);
  else if (form !== mover?.form || !mover.asksAboutSquare()) submit(form, event.submitter);
});

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("#game a");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
  const { at, by, swap } = link.dataset;
  if (at) lookAt(Number(at));
  else if (by) stepBy(Number(by));
  else if (swap !== undefined) busyWith(() => visit(atShown(link.href)));
  else return;
  event.preventDefault();
  if (link.closest(".story")) document.getElementById("past")?.parentElement?.scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") mover?.form?.reset();
  // A phone's keyboard has no Shift+Enter, so there Enter begins a new line.
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing && !matchMedia("(pointer: coarse)").matches;
  if (sends && event.target instanceof HTMLTextAreaElement) {
    event.preventDefault();
    event.target.form?.requestSubmit();
  }
  stepByKey(event);
});

// A player's own stream also tells of chat, a rematch and their other games.
follow(model.seat ? "/updates" : `/api/v1/games/${model.id}/events`, refresh);
