import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHmac } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { HOLD, downloaded, heldGame, hold, overhear, posted } from "./holder.js";
import { Site, bytesOf, play } from "./site.js";

const site = new Site();
const vectors = JSON.parse(readFileSync(new URL("../phrase-vectors.json", import.meta.url), "utf8"));
const TO_THE_DECLARATION = "d4 e6 f3 d5 Bf4 Bb4 Bd2";

test("the browser agrees with the shared vectors", async () => {
  const { page } = await site.visitor();
  await page.goto("/");
  const found = await page.evaluate(async ({ slips, typed, mistyped }) => {
    const { hash, readPhrase, stem } = await import("/static/any/custody-phrase.js");
    const seal = async (slip) => {
      const opening = (await stem(slip.phrase, slip)) + slip.value;
      return { ...slip, opening, commitment: await hash(opening) };
    };
    const read = (each) => readPhrase(each.typed).catch((error) => error.message);
    return Promise.all([slips.map(seal), typed.map(read), mistyped.map(read)].map((each) => Promise.all(each)));
  }, vectors);
  assert.deepEqual(found[0], vectors.slips);
  assert.deepEqual(found[1], vectors.typed.map(({ phrase }) => phrase));
  vectors.mistyped.forEach(({ says }, i) => assert.ok(found[2][i].includes(says), found[2][i]));
});

test("the browser derives a fingerprint as the docs say", async () => {
  const { page } = await site.visitor();
  await page.goto("/");
  const { phrase } = vectors.slips[0];
  const found = await page.evaluate(async (phrase) => (await import("/static/any/custody-phrase.js")).fingerprint(phrase), phrase);
  assert.equal(found, createHmac("sha256", phrase).update("sealpost-fingerprint-v1").digest("hex"));
});

test("nothing is sealed until the phrase is saved", async () => {
  const [white] = await site.game("secret-agent");
  overhear(white);
  await white.page.getByLabel(HOLD).check();
  await white.sees("First save your recovery phrase.");
  await white.taps("c8");
  await white.look("hold-choice");
  await white.button("Seal it").click();
  await white.sees("Nothing was sealed.");
  const phrase = await white.page.locator("#new-phrase").textContent();
  await white.page.getByLabel("type it back").fill((phrase.startsWith("2") ? "3" : "2") + phrase.slice(1));
  await white.button("Draw a card at random").click();
  await white.sees("typing mistake");
  assert.deepEqual(posted(white), []);

  await white.page.getByLabel("type it back").fill(phrase.toUpperCase());
  await white.press("Draw a card at random");
  assert.match(posted(white).join(), /^commit nonce=\w{32} agent=\w{64}$/);
  await white.unfold("Your secret");
  await white.sees(/Your agent: the \w+ on [bcfg]8/);
});

test("a game begun in a browser that is then wiped is finished in the command line", async () => {
  const [white, black] = await heldGame(site, "secret-agent", ["!c8", "!c1"]);
  await play([white, black], TO_THE_DECLARATION);
  const game = black.page.url();
  await black.page.goto("/account");
  await black.button("Make a token").click();
  const token = await black.page.locator("#secret").inputValue();
  await black.page.evaluate(() => localStorage.clear());
  await black.page.goto(game);
  await black.sees("Your secret is not in this browser.");

  const env = { SEALPOST_HOME: mkdtempSync(join(tmpdir(), "sealpost-home-")) };
  const sealpost = async (words, input) => {
    const running = promisify(execFile)(process.env.SEALPOST_BIN, words, { env });
    running.child.stdin.end(input);
    return (await running).stdout;
  };
  try {
    await sealpost(["login", site.url], token);
    assert.match(await sealpost(["recover", black.phraseFile]), /Your secret is on this device/);
    await sealpost(["play", game, "declare Bg3"]);
    await white.sees("The record is sound.");
    assert.match(await sealpost(["show", game]), /Black wins by checkmate[^]*The record is sound\./);
  } finally {
    rmSync(env.SEALPOST_HOME, { recursive: true, force: true });
  }
});

test("the phrase brings a secret to another browser, and tells a typo from another phrase", async () => {
  const [white, black] = await heldGame(site, "secret-agent", ["c8", "!c1"]);
  await play([white, black], TO_THE_DECLARATION);
  const other = await site.visitor({ storageState: { cookies: await black.page.context().cookies(), origins: [] } });
  await other.page.goto(black.page.url());
  const enter = async (text) => {
    await other.page.getByLabel("Your recovery phrase").fill(text);
    await other.button("Recover").click();
  };
  await other.sees("Your secret is not in this browser.");
  await other.look("recovery");
  await enter(vectors.mistyped[3].typed);
  await other.sees("typing mistake");
  await enter(vectors.slips[0].phrase);
  await other.sees("not the one that this secret was sealed with");
  await enter(black.phrase.toUpperCase().replaceAll("-", " "));
  await other.unfold("Reject Bd2");
  await other.taps("g3");
  await other.press("Confirm");
  await white.sees("Black wins by checkmate.");
});

test("a record that stops extending the kept receipt is reported, and no slip is opened", async () => {
  const [white, black] = await heldGame(site, "secret-agent", ["c8", "!c1"]);
  await play([white, black], "e4 e6");
  await black.page.waitForFunction(() => Object.values(localStorage).join().includes(document.getElementById("receipt").textContent));
  await black.page.route("**/record", async (route) => {
    const truth = await (await route.fetch()).text();
    await route.fulfill({ body: truth.replace('"e2e4"', '"d2d4"') });
  });
  await white.resigns();
  await black.sees("history has been rewritten");
  await black.sees("Nothing was sent");
  await black.look("disputed");
  assert.ok(!posted(black).some((text) => text.startsWith("open")));
  assert.match(readFileSync(await downloaded(black, () => black.button("Save the receipt").click()), "utf8"), /^sealpost-receipt-v1 \w+ 7 /);

  await black.button("Play on anyway").click();
  await white.sees("The record is sound.");
});

test("without WebCrypto or JavaScript, the page says what it cannot do", async () => {
  const [white, black] = await site.game("secret-agent");
  const like = async (person, options) => {
    const twin = await site.visitor({ storageState: await person.page.context().storageState(), ...options });
    await twin.page.addInitScript(() => delete Crypto.prototype.subtle);
    await twin.page.goto(person.page.url());
    return twin;
  };
  const insecure = await like(white);
  await insecure.sees("A browser can hold it only over https or on localhost.");
  assert.equal(await insecure.page.getByLabel(HOLD).isVisible(), false);
  await insecure.seal("c8");
  const plain = async () => (await like(black, { javaScriptEnabled: false })).page.locator("main").innerText();
  assert.match(await plain(), /To hold it yourself, turn JavaScript on/);

  await hold(black);
  assert.match(await plain(), /this page cannot seal without JavaScript/);
  await black.seal("g1");
  assert.match(await plain(), /without JavaScript this page cannot use it/);
  await (await like(black)).sees("Open the game there, or use the command line.");
});

test("the custody scripts load only where a secret may be held, and keep the page under 60 kB", async () => {
  const people = await heldGame(site, "multiple-secrets", ["b8 a7 d8 h8 W", "!b1 a2 a1 h1 WD"]);
  await people[0].plays("e4");
  for (const person of people) {
    const fresh = await site.visitor({ storageState: await person.page.context().storageState() });
    const requests = [];
    fresh.page.on("requestfinished", (request) => requests.push(request));
    await fresh.page.goto(person.page.url());
    await fresh.page.waitForFunction(() => Object.values(localStorage).join().includes(document.getElementById("receipt").textContent));
    if (person.phrase) await fresh.page.locator("#held form").first().waitFor({ state: "attached" });
    const bytes = await bytesOf(requests);
    console.log(`${person.phrase ? "A holder's" : "Another player's"} game page is ${bytes} bytes.`);
    assert.equal(requests.some((request) => request.url().endsWith("/custody.js")), Boolean(person.phrase));
    assert.ok(bytes < 60_000);
  }
});
