// One person at a browser of any engine, in the words of what they do.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openChromium } from "./chromium.js";
import { until } from "./driver.js";
import { openFirefox } from "./firefox.js";
import { openWebKit } from "./webkit.js";

export const ENGINES = { chromium: openChromium, firefox: openFirefox, webkit: openWebKit };
const YOUR_TURN = "It is your turn.";
const SCREENSHOTS = fileURLToPath(new URL("../../../target/screenshots/", import.meta.url));

export class Player {
  /**
   * Opens a new browser, which closes when the test ends.
   * @param {keyof typeof ENGINES} engine
   * @param {import("node:test").TestContext} test
   */
  static async open(engine, test) {
    const home = mkdtempSync(join(tmpdir(), "sealpost-browser-"));
    const driver = await ENGINES[engine](home);
    test.after(() => driver.close().finally(() => rmSync(home, { recursive: true, maxRetries: 5 })));
    return new Player(driver, engine);
  }

  /**
   * @param {import("./driver.js").Driver} driver
   * @param {string} engine
   */
  constructor(driver, engine) {
    this.driver = driver;
    this.engine = engine;
  }

  /**
   * Runs a function in the page until it gives something.
   * @template {unknown[]} Args
   * @template T
   * @param {(...args: Args) => T} find
   * @param {Args} args
   * @returns {Promise<NonNullable<T>>}
   */
  async waitFor(find, ...args) {
    const call = `(${find})(...${JSON.stringify(args)})`;
    const expression = `JSON.stringify(document.readyState === "complete" && ${call} || null)`;
    try {
      return await until(`${JSON.stringify(args)} in ${this.engine}`, async () => JSON.parse(await this.driver.evaluate(expression)));
    } catch (error) {
      await this.photograph("failure");
      throw error;
    }
  }

  /**
   * Waits for text on a game's page.
   * @param {string} text
   */
  sees(text) {
    return this.waitFor((text) => document.getElementById("game")?.innerText.includes(text), text);
  }

  /**
   * A property of the first element that matches.
   * @param {string} selector
   * @param {string} property
   * @returns {Promise<string>}
   */
  read(selector, property) {
    return this.waitFor((selector, property) => Reflect.get(document.querySelector(selector) ?? {}, property), selector, property);
  }

  /**
   * Clicks with the mouse on the first element that matches, has this text, and is not covered.
   * @param {string} selector
   */
  async clicks(selector, text = "") {
    const [x, y] = await this.waitFor(placeToClick, selector, text);
    await this.driver.click(x, y);
  }

  /** @param {string} name */
  presses(name) {
    return this.clicks("button", name);
  }

  /**
   * Clicks on a square, once the board marks it as one to choose.
   * @param {string} square
   * @param {"movable" | "target"} mark
   */
  taps(square, mark = "target") {
    return this.clicks(`.squares .${mark}[id$="-${square}"]`);
  }

  /**
   * @param {string} selector
   * @param {string} text
   */
  async fills(selector, text) {
    await this.clicks(selector);
    await this.driver.type(text);
    await this.waitFor((text) => Reflect.get(document.activeElement ?? {}, "value") === text, text);
  }

  /**
   * Waits for their turn, moves by clicking, and waits until the move is made.
   * @param {string} from
   * @param {string} to
   */
  async moves(from, to) {
    await this.sees(YOUR_TURN);
    await this.taps(from, "movable");
    await this.taps(to);
    await this.presses("Confirm");
    await this.waitFor((text) => !document.getElementById("game")?.innerText.includes(text), YOUR_TURN);
  }

  /** @param {string} name */
  async photograph(name) {
    mkdirSync(SCREENSHOTS, { recursive: true });
    writeFileSync(join(SCREENSHOTS, `${name}-${this.engine}.png`), await this.driver.screenshot());
  }
}

/**
 * Runs in the page, and scrolls to the element.
 * @param {string} selector
 * @param {string} text
 */
function placeToClick(selector, text) {
  if (document.querySelector("#game[aria-busy]")) return null;
  for (const element of document.querySelectorAll(selector)) {
    if (!element.textContent?.includes(text) || !element.checkVisibility() || element.matches(":disabled")) continue;
    element.scrollIntoView({ block: "center", behavior: "instant" });
    const box = element.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    if (element.contains(document.elementFromPoint(x, y))) return [x, y];
  }
  return null;
}
