// Finding and changing elements, for any page.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 */
export function all(selector, type, within = document) {
  return /** @type {T[]} */ ([...within.querySelectorAll(selector)].filter((found) => found instanceof type));
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export const one = (selector, type) => all(selector, type).at(0);

/** @param {string} id @param {boolean} isShown */
export const reveal = (id, isShown) => all(`#${id}`, HTMLElement).forEach((each) => (each.hidden = !isShown));
/** @param {string} id @param {() => unknown} act */
export const onPress = (id, act) => all(`#${id}`, HTMLElement).forEach((button) => (button.onclick = act));
/** @param {string} tag @param {string} textContent */
export const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
/** @param {string} id @param {string[]} lines */
export const showCodes = (id, lines) => document.getElementById(id)?.replaceChildren(...lines.map((line) => make("code", line)));
/** What the server has written for a script. @param {string} id @param {Document} page */
export const embedded = (id, page = document) => JSON.parse(page.getElementById(id)?.textContent ?? "null");

/** Shows why something could not be done. @param {unknown} why a sentence, or an error that has one */
export function complain(why) {
  const notice = Object.assign(make("p", why instanceof Error ? why.message : String(why)), { className: "notice error", role: "alert" });
  document.getElementById("notices")?.replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}
