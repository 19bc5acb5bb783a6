// The choice of who holds a seal, and the recovery phrase that a holder must have before sealing.

import { custody } from "./custody-hand.js";
import { readPhrase } from "./custody-phrase.js";
import { Store, changeSetting, savePhrases } from "./custody-store.js";
import { complain, onPress, one, reveal } from "./dom.js";
import { keep, kept } from "./keep.js";
import { fetchPage } from "./net.js";

/** Once it is ticked in this tab, only unticking it here can have the secret sent. */
let isTicked = kept("holds").length > 0;
/** Whether the box was unticked here, though the page on show was rendered before that. */
let isUnticked = false;
let hasLostPhrase = false;
/** Changes of the setting are saved in order. */
let saving = Promise.resolve();

export const wantsToHold = () => isTicked || (custody().holder.holds_secrets && !isUnticked);

/** @param {boolean} holds */
function saveChoice(holds) {
  return (saving = saving.then(() => changeSetting({ text: `custody ${holds ? "own" : "moderator"}` })).catch(complain));
}

export async function offerChoice() {
  const box = one("#hold", HTMLInputElement);
  if (!box) return;
  isTicked = wantsToHold();
  [box.checked, box.disabled] = [isTicked, false];
  box.onchange = () => {
    [isTicked, isUnticked] = [box.checked, !box.checked];
    keep("holds", []);
    saveChoice(box.checked);
    offerChoice();
  };
  const store = new Store(custody().holder);
  const isNeeded = isTicked && store.phrases.length === 0;
  const isNew = store.fingerprints.length === 0 || hasLostPhrase;
  const draft = isNeeded && isNew ? await store.draft() : "";
  document.getElementById("new-phrase")?.replaceChildren(draft);
  const shown = { "hold-choice": true, "phrase-needed": isNeeded, "save-first": isNew, "ask-old": !isNew, "phrase-ready": isTicked && !isNeeded };
  for (const [id, isShown] of Object.entries(shown)) reveal(id, isShown);
  onPress("save-new-phrase", () => savePhrases([draft]));
  onPress("lost-phrase", () => ((hasLostPhrase = true), offerChoice()));

  const [file, field] = [one("#phrase-file", HTMLInputElement), one("#typed-back", HTMLInputElement)];
  if (!file || !field) return;
  file.onchange = async () => {
    try {
      field.value = await readPhrase((await file.files?.[0]?.slice(0, 10_000).text()) ?? "");
    } catch {
      complain("That file has no recovery phrase in it. Choose the one that you saved, or type the phrase.");
    }
  };
}

/** Goes no further until the player has shown that they have a copy of their phrase. */
export async function prepareToHold() {
  const { holder } = custody();
  const store = new Store(holder);
  if (store.phrases.length === 0) {
    const typed = one("#typed-back", HTMLInputElement)?.value;
    if (!typed) throw new Error("First choose your saved file, or type your recovery phrase. Nothing was sealed.");
    const phrase = await readPhrase(typed);
    if (store.fingerprints.length > 0 && !hasLostPhrase && !(await store.isOwn(phrase))) {
      throw new Error("That is a recovery phrase, but not one of yours. Nothing was sealed.");
    }
    await store.adopt(phrase);
  }
  if (!holder.holds_secrets) await saveChoice(true);
}

/** Refuses to send a secret if the player has chosen to hold their own, perhaps in another tab. */
export async function prepareToHandOver() {
  await saving;
  const { page } = await fetchPage(location.href);
  if (!custody(page)?.holder.holds_secrets) return;
  isTicked = true;
  if (crypto.subtle) await offerChoice();
  throw new Error("You have chosen to hold your own secrets, so nothing was sent. Seal again, or untick the box first.");
}
