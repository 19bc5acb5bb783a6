import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Site, bytesOf } from "./site.js";

const site = new Site();

test("two newcomers play Betza's second example, from an invite link to the audit", async () => {
  const [host, guest] = [await site.visitor(), await site.visitor({ hasTouch: true, viewport: { width: 360, height: 740 } })];

  // One typed name and three clicks.
  await host.page.goto("/");
  await host.look("front");
  await host.page.getByLabel("Your name").fill(host.name);
  await host.button("Play a friend").click();
  await host.sees("Choose your secret.");
  const hostIsWhite = (await host.page.locator("#board").getAttribute("data-facing")) === "white";
  await host.taps(hostIsWhite ? "g8" : "c1");
  await host.look("seal");
  await host.press("Seal it");
  const link = await host.page.getByLabel("Send this link").inputValue();
  await host.sees("This link works only on this machine.");
  await host.look("inviting");

  await host.page.goto(link);
  await host.sees("This is your own invitation");
  await host.look("own-invitation");
  await host.link("Back to the game").click();

  await guest.page.goto(link);
  await guest.look("invitation");
  await guest.page.getByLabel("Your name").fill(guest.name);
  await guest.button("Take the seat").tap();
  await guest.square(hostIsWhite ? "c1" : "g8").tap();
  await guest.press("Seal it");

  const [white, black] = hostIsWhite ? [host, guest] : [guest, host];
  const moves = ["d2 d4", "e7 e6", "f2 f3", "d7 d5", "c1 f4", "f8 b4", "f4 d2"];
  for (const [i, move] of moves.entries()) await [white, black][i % 2].moves(...move.split(" "));

  await black.sees("Reject Bd2");
  await black.look("may-declare");
  assert.equal(await black.manOn("d2"), "White bishop");
  await black.unfold("Reject Bd2");
  assert.deepEqual([await black.manOn("d2"), await black.manOn("f4")], [null, "Black bishop"]);
  await black.square("g3").and(black.page.locator(".target")).click();
  await black.look("declaring");
  await black.press("Confirm");

  for (const person of [white, black]) {
    await person.sees("Black wins by checkmate.");
    await person.sees("The record is sound.");
    await person.sees("the bishop on c1");
    await person.sees("the knight on g8");
  }
  await white.look("finished");

  await white.unfold("Share and check");
  const save = async (name) => (await Promise.all([white.page.waitForEvent("download"), white.link(name).click()]))[0].path();
  const verdict = execFileSync(process.env.SEALPOST_BIN, ["audit", await save("Save the record")], { encoding: "utf8" });
  assert.match(verdict, /Black wins by checkmate[^]*The record is sound\./);
  assert.match(readFileSync(await save("Save as PGN"), "utf8"), /3\. Bf4 Bb4\+[^]*0-1/);
});

test("a game can be played with scripts turned off", async () => {
  const context = { javaScriptEnabled: false };
  const [white, black] = await site.game("secret-agent", {}, context);
  const send = async (person, text) => {
    await person.page.reload();
    await person.page.getByLabel("Your move").fill(text);
    await person.button("Play").click();
  };
  await white.page.getByLabel("the bishop on c8").check();
  await white.button("Seal it").click();
  await black.page.getByLabel("the knight on g1").check();
  await black.button("Accept and seal").click();
  for (const [i, move] of "e4 e5 Nf3 Nc6 d4 ed4 Nxd4".split(" ").entries()) await send([white, black][i % 2], move);

  await black.page.reload();
  await black.unfold("Reject Nxd4");
  assert.equal(await black.page.locator("#aside-board").isVisible(), true);
  await send(black, "declare Ne5");
  await black.link("Nf3").click();
  await black.sees("This is an earlier position.");
  assert.equal(await black.page.locator('#past [data-square="f3"]').getAttribute("data-name"), "White knight");
});

test("a game page is under 60 kB in all, and loads nothing from another host", async () => {
  const [white] = await site.sealedGame("secret-agent", ["c8", "g1"]);
  const fresh = await site.visitor({ storageState: await white.page.context().storageState() });
  const requests = [];
  fresh.page.on("requestfinished", (request) => requests.push(request));
  const listening = fresh.page.waitForResponse("**/updates");
  await fresh.page.goto(white.page.url());
  await listening;

  for (const request of requests) assert.ok(request.url().startsWith(site.url), request.url());
  const bytes = await bytesOf(requests);
  console.log(`A game page is ${bytes} bytes in ${requests.length} requests.`);
  assert.ok(requests.some((request) => request.url().endsWith("figures.svg")));
  assert.ok(bytes < 60_000);
});
