// A real server and a real Chromium, for the tests of one file. With a seed in BAD_CONNECTION, they
// talk through a proxy that delays, drops and repeats requests.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { launchChromium } from "./engines/chromium.js";
import { Person } from "./person.js";
import { Proxy } from "./proxy.js";

export class Site {
  people = [];
  /** All that the server has printed and logged. */
  output = "";
  /** Fills the data folder before the server starts. */
  prepare = () => {};
  #names = 0;

  /** Call it at the top of a file. */
  constructor(...args) {
    before(() => Promise.resolve().then(() => this.#start(args)));
    afterEach(async () => {
      const people = this.people.splice(0);
      for (const person of people) await person.page.context().close();
      assert.deepEqual(people.flatMap((person) => person.errors), [], "the console shows no error");
    });
    after(async () => {
      await this.browser?.close();
      if (this.server?.kill()) await once(this.server, "exit");
      if (this.folder) rmSync(this.folder, { recursive: true });
      this.proxy?.close();
      if (!this.proxy) return;
      // A short file makes too few requests to be sure of meeting each fault.
      const faults = Object.values(this.proxy.faults);
      assert.ok(faults.every(Boolean) || Math.max(...faults) < 40, "every fault has happened");
    });
  }

  async #start(args) {
    assert.ok(process.env.SEALPOST_BIN, "Name the binary in SEALPOST_BIN.");
    this.folder = mkdtempSync(join(tmpdir(), "sealpost-"));
    this.prepare(this.folder);
    this.server = spawn(process.env.SEALPOST_BIN, ["serve", "--listen=127.0.0.1:0", `--data=${this.folder}`, ...args]);
    this.url = await new Promise((resolve, reject) => {
      for (const stream of [this.server.stdout, this.server.stderr]) {
        stream.on("data", (text) => {
          const ready = (this.output += text).match(/ready: (http:\S+)\/\s/);
          if (ready) resolve(ready[1]);
        });
      }
      this.server.on("error", reject).on("exit", () => reject(new Error(this.output)));
    });
    if (!process.env.BAD_CONNECTION) return;
    this.proxy = await Proxy.flaky(this.url, Number(process.env.BAD_CONNECTION));
    this.url = this.proxy.url;
  }

  /** A browser of its own, which has never been here. `options` are Playwright's for a context. */
  async visitor(options = {}) {
    this.browser ??= await launchChromium();
    const context = await this.browser.newContext({ baseURL: this.url, viewport: { width: 1280, height: 800 }, ...options });
    const name = ["ada", "boris"][this.#names % 2] + (this.#names > 1 ? this.#names >> 1 : "");
    this.#names++;
    const person = new Person(await context.newPage(), name);
    this.people.push(person);
    return person;
  }

  /** The link in the newest mail to an address, from the local mailbox. */
  async mailedLink(address) {
    const mailbox = this.output.match(/http:\S+\/mailbox\/\S+/)[0];
    const { page } = await this.visitor();
    const newest = page.getByRole("link", { name: `To ${address}` }).first();
    for (let tries = 0; tries < 100 && !(await page.goto(mailbox).then(() => newest.count())); tries++) {
      await page.waitForTimeout(100);
    }
    await newest.click();
    return page.frameLocator("iframe").locator('a[href*="/confirm/"]').getAttribute("href");
  }

  /**
   * Two newcomers, as White and Black, at the page of a new game. It is set up by posting the forms
   * directly, with `seals` if they are given, since loading pages is most of a test's time.
   */
  async game(name, options = {}, context = {}, seals = []) {
    const people = [await this.visitor(context), await this.visitor(context)];
    await people[1].signUp();
    const form = { handle: people[0].name, people: people[1].name, seat: "white" };
    for (const [option, value] of Object.entries(options)) form[`option-${option}`] = value;
    const game = await people[0].posts(`/new/${name}`, form);
    for (const [i, seal] of seals.entries()) await people[i].posts(game, { text: `seal ${seal}` });
    for (const person of people) await person.page.goto(game);
    return people;
  }

  sealedGame(name, seals, options = {}, context = {}) {
    return this.game(name, options, context, seals);
  }
}

/** Has the two take turns to type moves that are parted by spaces. */
export async function play(people, moves) {
  for (const [i, move] of moves.split(" ").entries()) await people[i % 2].plays(move);
  for (const person of people) await person.catchesUp();
}

/** What the server sent for these requests, without the headers and retries that the proxy causes. */
export async function bytesOf(requests) {
  const sizes = new Map();
  for (const request of requests) {
    const { responseBodySize, responseHeadersSize } = await request.sizes();
    const headers = await (await request.response()).headersArray();
    const added = headers.filter(({ name }) => /^(connection|keep-alive)$/i.test(name));
    const addedSize = added.map(({ name, value }) => `${name}: ${value}\r\n`).join("").length;
    sizes.set(`${request.resourceType()} ${request.url()}`, responseBodySize + responseHeadersSize - addedSize);
  }
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}
