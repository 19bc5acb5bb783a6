// Second taps, second tabs, shared browsers and lost requests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { HOLD, assertShut, downloaded, heldGame, hold, overhear, posted, refusedHere } from "./holder.js";
import { Proxy } from "./proxy.js";
import { Site, play } from "./site.js";

const site = new Site();
const TO_THE_DECLARATION = "d4 e6 f3 d5 Bf4 Bb4 Bd2";

/** Another game for someone who is signed in, at its seal. */
async function anotherGame(person) {
  await person.page.goto(await person.posts("/new/secret-agent", { seat: "white" }));
}

for (const javaScriptEnabled of [true, false]) {
  test(`a double tap takes a seat as one does, with scripts ${javaScriptEnabled ? "on" : "off"}`, async (t) => {
    const proxy = await Proxy.start(site.url, ({ method }) => ({ delay: method === "POST" ? 300 : 0 }));
    t.after(() => proxy.close());
    const [host, guest] = [await site.visitor(), await site.visitor({ javaScriptEnabled })];
    await host.start("kriegspiel");
    await guest.page.goto((await host.page.locator("#invite").inputValue()).replace(site.url, proxy.url));
    await guest.page.locator("#handle").fill(guest.name);
    const { x, y } = await guest.button("Take the seat").boundingBox();
    await guest.page.mouse.click(x + 20, y + 10);
    await new Promise((resolve) => setTimeout(resolve, 100));
    await guest.page.mouse.click(x + 20, y + 10);
    await guest.sees("End the game");
  });
}

test("the next player at a browser gets a phrase of their own", async () => {
  const [first] = await heldGame(site, "secret-agent", ["!c8", "g1"]);
  const firsts = first.phrase;
  await first.posts("/sign-out", {});
  await first.page.goto(await first.posts("/new/secret-agent", { handle: `next-${first.name}`, seat: "white" }));
  await hold(first);
  assert.notEqual(first.phrase, firsts);
  await first.seal("c8");
  await first.page.goto("/account");
  assert.deepEqual(await first.page.locator("#secrets code").allTextContents(), [first.phrase]);
});

test("a tab that was ticked holds its secret, whatever another tab says, and both offer one phrase", async () => {
  const [white, black] = await site.game("secret-agent");
  const tab = await white.newTab();
  await anotherGame(tab);
  overhear(white);
  await hold(white);
  await tab.page.getByLabel(HOLD).check();
  await tab.sees(white.phrase);
  await tab.awaiting(() => tab.page.getByLabel(HOLD).uncheck());
  await black.seal("g1");
  await white.seal("c8");
  await white.sees("held by you");
  await black.sees("held by the moderator");
  assert.match(posted(white).join(), /^commit nonce=\w{32} agent=\w{64}$/);

  // The other tab was left unticked, and the choice has been made again since.
  overhear(tab);
  await tab.taps("b8");
  await tab.button("Seal it").click();
  await tab.sees("so nothing was sent");
  assert.deepEqual(posted(tab), []);
});

test("a holder cannot seal before the script has loaded", async () => {
  const [white] = await heldGame(site, "secret-agent", ["!c8", "g1"]);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await white.page.route("**/game.js", (route) => released.then(() => route.continue()));
  await white.page.goto(await white.posts("/new/secret-agent", { seat: "white" }), { waitUntil: "commit" });
  assert.equal(await white.button("Seal it").isDisabled(), true);
  release();
  await white.seal("b8");
  await white.sees("held by you");
});

test("a page goes on trying to open a slip, and says so", async () => {
  const people = await heldGame(site, "secret-agent", ["c8", "!c1"]);
  const [white, black] = people;
  await black.page.route("**/games/*", (route) => (route.request().method() === "POST" ? route.abort() : route.continue()));
  await white.resigns();
  await black.page.locator("#trouble").waitFor();
  await black.sees("keeps trying");
  await black.look("trying");
  await black.page.unrouteAll();
  await white.sees("The record is sound.");
  await black.page.locator("#trouble").waitFor({ state: "hidden" });
  assert.ok(black.errors.splice(0).every((error) => error.includes("ERR_FAILED")));
  assertShut(site, people, "all");
});

test("a move is taken while the page still waits to hear that a slip has opened", async () => {
  const people = await heldGame(site, "inkognito", ["a2", "!e4"]);
  const [white, black] = people;
  await play(people, "b2c3 d4c4 c1c2 e3e2 c3d3 d5d4 a3b4 e2e1");
  await black.page.route("**/games/*", (route) => (route.request().postData()?.includes("sealpost-slip") ? route.fetch().catch(() => {}) : route.continue()));
  await white.plays("ask b4 c4");
  await black.plays("c4b4");
  await white.sees("It is your turn.");
});

test("settings show and save a phrase, and forget it only when asked twice", async () => {
  const [white] = await heldGame(site, "secret-agent", ["!c8", "g1"]);
  const game = white.page.url();
  await white.page.goto("/account");
  await white.unfold("Show your recovery phrase");
  await white.sees(white.phrase);
  const file = readFileSync(await downloaded(white, () => white.button("Save it as a file").click()), "utf8");
  await white.unfold("Forget it in this browser");
  await white.look("phrases");
  await white.button("Yes, forget it").click();
  assert.ok(!(await white.page.evaluate(() => Object.values(localStorage).join())).includes(white.phrase));

  await white.page.goto(game);
  await white.page.getByLabel("Your recovery phrase").fill(file);
  await white.button("Recover").click();
  await white.unfold("Your secret");
  await white.sees("the bishop on c8");
});

test("a guest whose browser is wiped signs in by phrase, and is asked for it before getting another", async () => {
  const [white] = await heldGame(site, "secret-agent", ["!c8", "g1"]);
  const wiped = await site.visitor();
  await wiped.page.goto("/sign-in");
  await wiped.unfold("Sign in with a recovery phrase");
  await wiped.page.getByLabel("Your recovery phrase").fill(white.phrase);
  await wiped.button("Sign in").click();
  await wiped.sees("Your games");

  await anotherGame(wiped);
  await wiped.sees("Your recovery phrase is not in this browser.");
  await wiped.look("old-phrase");
  assert.equal(await wiped.page.locator("#new-phrase").textContent(), "");
  await wiped.page.getByLabel("Choose your saved file").setInputFiles(white.phraseFile);
  await wiped.page.waitForFunction(() => document.getElementById("typed-back").value);
  await wiped.seal("c8");
  await wiped.sees("held by you");
});

test("a holder's box takes the server's commands, and only the spellings that it lists", async () => {
  const [white] = await heldGame(site, "secret-agent", ["!c8", "g1"]);
  await refusedHere(white, "Nxf3", "nothing was sent");
  await white.plays("vacation 2d");
  await white.sees("Your clocks are stopped for 2 days.");
  await refusedHere(white, "1 e4", /write one of these: .*\be4\b/);
  await white.plays("e2-e4");
  assert.equal(await white.manOn("e4"), "White pawn");
});

for (const holds of [false, true]) {
  test(`a card drawn at random leaves the chosen ones alone, ${holds ? "in the browser" : "at the server"}`, async () => {
    const [white] = await site.game("multiple-secrets");
    if (holds) await hold(white);
    await white.chooses("b8 a7 d8 h8");
    await white.press("Draw a card at random");
    await white.unfold("Your secret");
    for (const square of ["b8", "a7", "d8", "h8"]) await white.page.locator("#secret strong", { hasText: square }).waitFor();
  });
}

test("a square that is typed while a rejection is unfolded is asked about", async () => {
  const people = await site.sealedGame("secret-agent", ["c8", "c1"]);
  await play(people, TO_THE_DECLARATION);
  overhear(people[1]);
  await people[1].unfold("Reject Bd2");
  await refusedHere(people[1], "e5", "For declare Be5");
});

test("a typed move stays when the page changes while a rejection is unfolded", async () => {
  const people = await site.sealedGame("secret-agent", ["c8", "c1"]);
  await play(people, TO_THE_DECLARATION);
  const [white, black] = people;
  await black.unfold("Reject Bd2");
  await black.page.locator("#move-text").fill("Nf6");
  await white.posts(white.page.url(), { text: "say take your time" });
  await black.sees("take your time");
  await black.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  assert.equal(await black.page.locator("#move-text").inputValue(), "Nf6");
});
