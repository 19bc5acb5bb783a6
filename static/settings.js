// Shows, saves and forgets the recovery phrases that this browser keeps.

import { Store, savePhrases } from "./custody-store.js";
import { embedded, onPress, reveal, showCodes } from "./dom.js";

const store = new Store(embedded("holding"));

function show() {
  const { phrases, unownedPhrases, openings } = store;
  const isEmpty = phrases.length + unownedPhrases.length + openings.length === 0;
  reveal("none-kept", isEmpty);
  reveal("kept", !isEmpty);
  showCodes("own-phrases", phrases);
  showCodes("unowned-phrases", unownedPhrases);
  reveal("unowned", unownedPhrases.length > 0);
  reveal("texts-kept", openings.length > 0);
  document.getElementById("text-count")?.replaceChildren(openings.length === 1 ? "one text or move" : `${openings.length} texts and moves`);
}

onPress("save-all", () => savePhrases([...store.phrases, ...store.unownedPhrases, ...store.openings]));
onPress("forget-all", () => (store.forget(), show()));
window.addEventListener("storage", show);
show();
