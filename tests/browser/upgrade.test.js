// `tests/releases/0.1.0/held` is a game that two people began in Chromium with that version, each
// holding their own secret: a backup of the server, and each browser's cookie and storage.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Site } from "./site.js";

const RELEASE = fileURLToPath(new URL("../releases/0.1.0/", import.meta.url));
const site = new Site();
site.prepare = (folder) => {
  copyFileSync(join(RELEASE, "sealpost.key"), join(folder, "sealpost.key"));
  execFileSync(process.env.SEALPOST_BIN, ["restore", join(RELEASE, "held/backup.jsonl"), `--data=${folder}`]);
};

test("a game of version 0.1 is finished with the phrases that its browsers kept", async () => {
  const { game, browsers } = JSON.parse(readFileSync(join(RELEASE, "held/browsers.json"), "utf8"));
  const people = [];
  for (const { session, localStorage } of browsers) {
    const person = await site.visitor({ storageState: { cookies: [], origins: [{ origin: site.url, localStorage }] } });
    await person.page.context().addCookies([{ name: "sealpost", value: session, url: site.url }]);
    await person.page.goto(game);
    people.push(person);
  }
  const [white, black] = people;
  await white.plays("Bd2");
  await black.sees("Reject Bd2");
  await black.types("declare Bg3");
  for (const person of people) {
    await person.sees("Black wins by checkmate.");
    await person.sees("The record is sound.");
  }

  // Whoever held a secret then holds the next one too.
  await black.page.goto(await black.posts("/new/secret-agent", { seat: "white" }));
  await black.page.locator("#hold:checked").waitFor();
});
