// Keeps the list of one's games up to date.

import { follow } from "./live.js";
import { fetchPage, oneAtATime } from "./net.js";

const refresh = oneAtATime(async () => {
  const { page } = await fetchPage(location.href);
  const [old, fresh] = [document, page].map((each) => each.getElementById("games"));
  if (!old || !fresh || old.isEqualNode(fresh)) return;
  old.replaceWith(fresh);
  document.title = page.title;
});
follow("/updates", refresh);
