// People who hold their own slips, and a search of all that the server has for what they hold.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const HOLD = "Keep it from the moderator too";

/** Notes every request that a person makes from now on. A post that is tried again is noted once. */
export function overhear(person) {
  person.sent = [];
  const posts = new Set();
  person.page.on("request", (request) => {
    if (request.postData()?.includes("once=") && posts.has(request.postData())) return;
    posts.add(request.postData());
    const fields = [...new URLSearchParams(request.postData() ?? "")];
    const typed = request.url().includes("/games/") ? fields.filter(([name]) => !["turn", "once"].includes(name)) : [];
    const [body, all] = [typed, fields].map((each) => each.map(([, value]) => value).join(" "));
    person.sent.push({ body, whole: `${request.url()} ${JSON.stringify(request.headers())} ${all}` });
  });
}

/** The commands that they have posted to a game. */
export const posted = (person) => person.sent.filter(({ body }) => body).map(({ body }) => body);

export async function downloaded(person, act) {
  const [file] = await Promise.all([person.page.waitForEvent("download"), act()]);
  return file.path();
}

/** Chooses to hold the seal, saves the phrase, and types it back. */
export async function hold(person) {
  await person.seesWholeRecord();
  await person.awaiting(() => person.page.getByLabel(HOLD).check());
  person.phraseFile = await downloaded(person, () => person.button("Save it as a file").click());
  person.phrase = readFileSync(person.phraseFile, "utf8").trim().split("\n").at(-1);
  await person.page.getByLabel("type it back").fill(person.phrase);
}

/** A game in which each seat whose seal begins with `!` holds it. */
export async function heldGame(site, name, seals, options = {}) {
  const people = await site.game(name, options);
  for (const [i, person] of people.entries()) {
    overhear(person);
    if (seals[i].startsWith("!")) await hold(person);
    await person.seal(seals[i].replace("!", ""));
    if (!person.phrase) continue;
    await person.page.locator("#held-openings code").first().waitFor({ state: "attached" });
    person.openings = await person.page.locator("#held-openings code").allTextContents();
  }
  await people[0].sees("It is your turn.");
  return people;
}

/**
 * No request, database page or log line has a holder's phrase or a salt, but those of the `opened`
 * slips, which must be in both requests and database: the search does find what is there.
 */
export function assertShut(site, people, opened = []) {
  const files = readdirSync(site.folder).map((name) => readFileSync(join(site.folder, name), "latin1"));
  const database = files.join("");
  for (const [i, person] of people.entries()) {
    if (!person.phrase) continue;
    const requests = person.sent.map(({ whole }) => whole).join("\n");
    assert.ok(![requests, database, site.output].some((text) => text.includes(person.phrase)));
    for (const line of person.openings) {
      const [, , seat, slip, salt] = line.split(" ");
      const isOpen = opened === "all" || opened.includes(`${seat} ${slip}`);
      assert.deepEqual([requests.includes(salt), database.includes(salt), site.output.includes(salt)], [isOpen, isOpen, false], line);
    }
    // A value is too short to search for, so every command must be of a shape that has no room for one.
    const shapes = /^(commit( [a-z0-9-]+=[0-9a-f]{32,64})+|(declare |ask )?([a-h][1-8]){2}|allow|resign|open sealpost-slip-v1 .*)$/;
    for (const line of posted(person).flatMap((text) => text.split("\n"))) assert.match(line, shapes, `seat ${i}`);
  }
}

/** Types a move that the page refuses by itself. */
export async function refusedHere(person, text, why) {
  const before = posted(person).length;
  await person.page.locator("#move-text").fill(text);
  await person.page.locator("#move-text").press("Enter");
  await person.page.getByRole("alert").filter({ hasText: why }).waitFor();
  assert.equal(posted(person).length, before);
}
