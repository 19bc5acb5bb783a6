// The same two games in Chromium, Firefox and WebKit.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENGINES, Player } from "./engines/player.js";
import { Site } from "./site.js";

const site = new Site("--rate-limits=off");
/** A script adds this to the form for the secret, and so moves the button below it. */
const LAST_TO_LOAD = "Keep it from the moderator too";
let visitors = 0;

/**
 * Two newcomers set up a game from the front page and its invite link. They come as White and Black.
 * @param {keyof typeof ENGINES} engine
 * @param {import("node:test").TestContext} t
 * @param {(player: Player) => Promise<unknown>} beforeSealing
 */
async function sealedGame(engine, t, beforeSealing) {
  const [host, guest] = await Promise.all([Player.open(engine, t), Player.open(engine, t)]);
  await host.driver.goto(site.url);
  await host.fills("[name=handle]", `ada${++visitors}`);
  await host.presses("Play a friend");
  await host.sees(LAST_TO_LOAD);
  const hostIsWhite = (await host.waitFor(() => document.getElementById("board")?.dataset.facing)) === "white";
  await beforeSealing(host);
  await host.taps(hostIsWhite ? "g8" : "c1");
  await host.presses("Seal it");

  await guest.driver.goto(await host.read('input[value*="/invites/"]', "value"));
  await guest.fills("[name=handle]", `boris${visitors}`);
  await guest.presses("Take the seat");
  await guest.sees(LAST_TO_LOAD);
  await beforeSealing(guest);
  await guest.taps(hostIsWhite ? "c1" : "g8");
  await guest.presses("Seal it");
  return hostIsWhite ? [host, guest] : [guest, host];
}

/**
 * Betza's second example, up to the move that Black rejects.
 * @param {Player[]} players
 */
async function opening(players) {
  for (const [i, move] of ["d2d4", "e7e6", "f2f3", "d7d5", "c1f4", "f8b4", "f4d2"].entries()) {
    await players[i % 2].moves(move.slice(0, 2), move.slice(2));
  }
}

/**
 * @param {Player[]} players
 * @param {string} photograph
 */
async function ending(players, photograph) {
  const black = players[1];
  await black.clicks("summary", "Reject Bd2");
  await black.taps("g3");
  await black.photograph(photograph);
  await black.presses("Confirm");
  for (const player of players) {
    for (const text of ["Black wins by checkmate.", "The record is sound.", "the bishop on c1", "the knight on g8"]) {
      await player.sees(text);
    }
  }
}

/**
 * Chooses to hold the secret, and types the recovery phrase back.
 * @param {Player} player
 */
async function holds(player) {
  await player.clicks("#hold");
  await player.fills("#typed-back", await player.read("#new-phrase", "textContent"));
}

/** @param {string} text */
const isStored = (text) => readdirSync(site.folder).some((name) => readFileSync(join(site.folder, name), "latin1").includes(text));

for (const engine of /** @type {(keyof typeof ENGINES)[]} */ (Object.keys(ENGINES))) {
  test(`two newcomers play a first game in ${engine}`, async (t) => {
    const players = await sealedGame(engine, t, async () => {});
    await opening(players);
    await ending(players, "first-game");
  });

  test(`two newcomers hold their own secrets in ${engine}`, async (t) => {
    const players = await sealedGame(engine, t, holds);
    await opening(players);
    const salts = [];
    for (const player of players) {
      // What the browser holds outlasts the page.
      await player.driver.goto(await player.waitFor(() => location.href));
      salts.push((await player.read("#held-openings code", "textContent")).split(" ")[4]);
    }
    assert.deepEqual(salts.map(isStored), [false, false]);
    await ending(players, "held-secret");
    assert.deepEqual(salts.map(isStored), [true, true]);
  });
}
