import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertShut, downloaded, heldGame, hold, overhear, posted, refusedHere } from "./holder.js";
import { Site, play } from "./site.js";

const site = new Site();

async function ends(people, result) {
  for (const person of people) {
    await person.sees(result);
    await person.sees("The record is sound.");
  }
  assertShut(site, people, "all");
}

for (const [kind, white] of [["both seats hold their own", "!"], ["the moderator holds White's", ""]]) {
  test(`Secret Agent Chess, where ${kind}`, async () => {
    const people = await heldGame(site, "secret-agent", [`${white}f8`, "!c1"]);
    const black = people[1];
    await play(people, "d4 e6 f3 d7-d5 Bf4 bb4 f4d2");
    await black.sees("Reject Bd2");
    await black.unfold("Your secret");
    await black.sees("the bishop on c1");
    assert.equal(await black.page.locator("#board .secret").getAttribute("x"), "400");
    if (white) await black.look("holding");
    await refusedHere(black, "Bg3", "If you mean it, write: declare Bg3#");
    await refusedHere(black, "Bd6", "could mean more than one thing");
    await refusedHere(black, "my agent is c1", "nothing was sent");
    assertShut(site, people);

    await black.types("declare Bg3");
    await ends(people, "Black wins by checkmate.");
  });

  test(`Identity Crisis, where ${kind}`, async () => {
    const seals = [`${white}rook fibnif bishop queen`, "!bede waffle fad cardinal"];
    const people = await heldGame(site, "identity-crisis", seals);
    const targets = (person) => person.page.locator(".squares .target").evaluateAll((all) => all.map((each) => each.id.slice(-2)).sort());
    await people[0].moves("g1", "f3");
    await people[1].sees("It is your turn.");
    await people[1].page.locator('.movable[id$="-g8"]').click();
    assert.deepEqual(await targets(people[1]), ["e6"]);
    await refusedHere(people[1], "Nf6", "not listed as a move of yours");
    await people[1].plays("Ne6");
    await play(people, "Ng5 a6 Nf6 a5");
    assertShut(site, people);

    await people[0].resigns();
    await ends(people, "Black wins by resignation.");
  });

  test(`Inkognito, where ${kind}`, async () => {
    const people = await heldGame(site, "inkognito", [`${white}a2`, "!e4"]);
    assert.deepEqual([await people[0].manOn("a2"), await people[1].manOn("e4")], ["White spy", "Black spy"]);
    await play(people, "b2c3 d4c4 c1c2 e3e2 c3d3 d5d4 a3b4 e2e1");
    assertShut(site, people);

    await people[0].plays("ask b4 c4");
    await people[1].sees("It is your turn.");
    assertShut(site, people, ["black d4", "white a3"]);
    await people[1].plays("c4b4");
    await play(people, "d3e3 b4b5");
    await people[0].types("ask e3 e4");
    await ends(people, "White wins");
  });
}

test("a mate by a loyal piece is allowed unasked, and one by the agent waits", async () => {
  const mate = "e4 c6 d4 d5 Nc3 dxe4 Nxe4 Nd7 Qe2 Ngf6 Nd6";
  const loyal = await heldGame(site, "secret-agent", ["c8", "!g1"]);
  await play(loyal, mate);
  await ends(loyal, "White wins by checkmate.");

  const traitor = await heldGame(site, "secret-agent", ["c8", "!b1"]);
  await play(traitor, mate);
  await traitor[1].sees("Reject Nd6");
  assert.ok(!posted(traitor[1]).includes("allow"));
});

test("a goal is opened by the move that reaches it, and by no other", async () => {
  const people = await heldGame(site, "multiple-secrets", ["!b8 a7 d8 h8 W", "!b1 a2 a1 h1 WD"]);
  await play(people, "e4 e5 Qh5 Ke7 Qxh7 Ke6 Qxg8 Kd6 Qxf8 Kc6");
  assertShut(site, people);
  await people[0].types("Qxd8");
  await ends(people, "White wins");
});

test("a conditional move is made on the board, from moves that need no slip", async () => {
  const people = await heldGame(site, "secret-agent", ["c8", "!g1"]);
  const black = people[1];
  await play(people, "e4 e5 Nf3 Nc6 d4 ed4");
  await black.unfold("Conditional moves");
  await black.press("Add a line on the board");
  await black.awaiting(() => black.taps("f3", "d4"));
  assert.equal(await black.page.locator("#aside").isVisible(), false);
  await black.awaiting(() => black.taps("g8", "f6"));
  await black.press("Save this line");
  await people[0].plays("Nxd4");
  assert.equal(await people[0].manOn("f6"), "Black knight");
});

test("an open table's texts and moves are sealed in the browser, and come back from their file", async () => {
  const [one, two] = [await site.visitor(), await site.visitor()];
  await two.signUp();
  await one.start("open-table", { people: two.name, options: { mode: "simultaneous" } });
  await two.page.goto(one.page.url());
  overhear(one);
  await hold(one);
  await one.page.locator("#seal-text").fill(" the <butler>  à 東京\u200b");
  const file = await downloaded(one, () => one.press("Seal it"));
  await two.page.locator("#seal-text").fill("nothing");
  await two.press("Accept and seal");
  await one.unfold("Your secret");
  await one.page.getByLabel("Seal another").fill("bid=forty");
  await one.press("Seal");
  await one.plays("rock\nand C:\\new");
  assert.ok(posted(one).every((text) => /^commit nonce=\w{32} [\w-]+=\w{64}$/.test(text)));
  await one.look("holding-text");

  await two.plays("paper");
  await two.sees("rock and C:\\new");
  await one.awaiting(() => one.page.locator('[value="reveal bid"]').click());
  await two.sees("forty");
  await one.page.evaluate(() => localStorage.clear());
  await one.page.reload();
  await two.resigns();
  await one.page.getByLabel("Your recovery phrase").fill(readFileSync(file, "utf8"));
  await one.button("Recover").click();
  await two.sees("The record is sound.");
  assert.match(await two.page.locator("#audit").textContent(), /secret: the <butler> {2}à 東京\n/);
});
