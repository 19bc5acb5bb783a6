// One person at one browser, in the words of what they do.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import axe from "axe-core";

const SCREENSHOTS = fileURLToPath(new URL("../../target/screenshots/", import.meta.url));
const SCREENS = { phone: { width: 360, height: 740 }, desktop: { width: 1280, height: 800 } };
/** What the console says of a request that a proxy has lost. */
const LOST = /status of 502/;

export class Person {
  /** What the console has shown. */
  errors;

  constructor(page, name, errors = []) {
    this.errors = errors;
    this.page = page;
    this.name = name;
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (message) => message.type() === "error" && !LOST.test(message.text()) && this.errors.push(message.text()));
  }

  async newTab() {
    return new Person(await this.page.context().newPage(), this.name, this.errors);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name) {
    return this.page.getByRole("link", { name, exact: true });
  }

  /** A square of the board on show. */
  square(name) {
    return this.page.locator(`.squares [id$="-${name}"]:visible`);
  }

  /** What the board on show has on a square: "White knight", or null. */
  manOn(square) {
    const men = this.page.locator(".boards .diagram:visible");
    return men.evaluate((board, at) => board.querySelector(`[data-square="${at}"]`)?.dataset.name ?? null, square);
  }

  async sees(text) {
    await this.page.locator("main").getByText(text).and(this.page.locator(":visible:not(#announcer)")).first().waitFor();
  }

  /** Does something that the game page answers in place, and waits for the answer. */
  async awaiting(action) {
    const answer = this.page.waitForResponse((response) => response.request().method() === "POST" && response.status() !== 502);
    await action();
    await answer;
    await this.page.locator("#game:not([aria-busy])").waitFor();
  }

  press(name) {
    return this.awaiting(() => this.button(name).click());
  }

  /** Sees a refusal, which the browser also reports as a failed request. */
  async isRefused(text) {
    await this.page.getByRole("alert").filter({ hasText: text }).waitFor();
    assert.match(this.errors.pop() ?? "", /status of 4\d\d/);
  }

  async unfold(summary) {
    const fold = this.page.locator("summary", { hasText: summary }).first();
    if (!(await fold.evaluate((each) => each.parentElement.open))) await fold.click();
  }

  /** Becomes a guest in the only way there is: by starting a game, which is then called off. */
  async signUp() {
    await this.posts(await this.posts("/new/kriegspiel", { handle: this.name }), { text: "abort" });
  }

  /** Posts a form without loading a page, and gives the address that it leads to. */
  async posts(address, form) {
    const answer = await this.page.request.post(address, { form, maxRedirects: 0 });
    assert.equal(answer.status(), 303, await answer.text());
    return answer.headers().location;
  }

  /** Fills in the form for a new game, as White where there are colours. */
  async start(game, { people = "", against, options = {} } = {}) {
    await this.page.goto(`/new/${game}`);
    for (const field of await this.page.locator("#handle").all()) await field.fill(this.name);
    await this.page.locator("#people").fill(people);
    if (against) await this.page.getByLabel(against).check();
    for (const white of await this.page.getByLabel("White", { exact: true }).all()) await white.check();
    for (const [name, value] of Object.entries(options)) {
      const control = this.page.locator(`#option-${name}`);
      await ((await control.evaluate((each) => each.tagName)) === "SELECT" ? control.selectOption(value) : control.fill(value));
    }
    await this.button("Start the game").click();
    await this.page.waitForURL("**/games/*");
  }

  /** Ticks one answer to each question, given in order and parted by spaces. */
  async chooses(answers) {
    for (const [i, answer] of answers.split(" ").entries()) {
      await this.page.locator("#seal fieldset").nth(i).locator(`[value$="=${answer}"]`).check();
    }
  }

  /** Waits until the page shows every line of the record, so that it is not redrawn under their hands. */
  async seesWholeRecord() {
    const [, lines] = (await (await this.page.request.get(this.page.url())).text()).match(/data-stamp="(\d+)/);
    await this.page.waitForFunction((lines) => parseInt(document.getElementById("game")?.dataset.stamp) >= lines, Number(lines));
  }

  async seal(answers) {
    await this.seesWholeRecord();
    await this.chooses(answers);
    await this.awaiting(() => this.page.locator("#seal > button").click());
  }

  /** Types into the box for a move, once there is one, and sends it. */
  async types(text) {
    await this.page.locator("#move-text").fill(text);
    await this.awaiting(() => this.page.locator("#move-text").press("Enter"));
  }

  async plays(text) {
    await this.types(text);
    assert.deepEqual(await this.page.getByRole("alert").allTextContents(), [], text);
  }

  async taps(...squares) {
    for (const square of squares) await this.square(square).click();
  }

  /** Waits for their turn, moves by tapping, and confirms. */
  async moves(...squares) {
    await this.sees("It is your turn.");
    await this.taps(...squares);
    await this.press("Confirm");
  }

  /** Waits until the page shows the game's present turn, since a new turn folds what was unfolded. */
  async catchesUp() {
    const { turn } = await (await this.page.request.get(`/api/v1${new URL(this.page.url()).pathname}`)).json();
    await this.page.waitForFunction((turn) => JSON.parse(document.getElementById("model").textContent).turn >= turn, turn);
  }

  async resigns() {
    await this.catchesUp();
    await this.unfold("End the game");
    await this.unfold("Resign");
    await this.press("Yes, resign");
  }

  /**
   * Checks the page with axe and for overflow, and photographs it: on a light phone and a dark
   * desktop or, if ALL_SCREENS is set, at both widths in both themes.
   */
  async look(name) {
    const before = this.page.viewportSize();
    await this.page.evaluate(axe.source);
    for (const [screen, colorScheme, audited] of [
      ["phone", "light", true],
      ["phone", "dark", false],
      ["desktop", "dark", true],
      ["desktop", "light", false],
    ]) {
      if (!audited && !process.env.ALL_SCREENS) continue;
      await this.page.setViewportSize(SCREENS[screen]);
      await this.page.emulateMedia({ colorScheme });
      const path = `${SCREENSHOTS}${name}-${screen}-${colorScheme}.png`;
      await this.page.screenshot({ path, fullPage: true, caret: "initial" });
      if (!audited) continue;
      const { violations } = await this.page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
      const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`);
      assert.deepEqual(faults, [], `axe finds no fault in ${name} on a ${screen}`);
      const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= SCREENS[screen].width, `${name} is ${width} px wide on a ${screen}`);
    }
    await this.page.setViewportSize(before);
  }
}
