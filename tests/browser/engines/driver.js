// The little that a test asks of a browser, so that one test runs in every engine.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";

/**
 * One window of a browser that has never been anywhere.
 * @typedef {object} Driver
 * @property {(url: string) => Promise<unknown>} goto
 * @property {(expression: string) => Promise<string>} evaluate The expression must give a string.
 * @property {(x: number, y: number) => Promise<unknown>} click With the mouse, in the viewport.
 * @property {(text: string) => Promise<unknown>} type With the keyboard.
 * @property {() => Promise<Buffer>} screenshot
 * @property {() => Promise<unknown>} close
 */

export const WINDOW = { width: 1280, height: 900 };

/**
 * The path of a program, which the environment may give in `variable`.
 * @param {string} name
 * @param {string} variable
 */
export function findProgram(name, variable) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env[variable] ?? folders.map((folder) => join(folder, name)).find(existsSync);
  assert.ok(found, `Put ${name} on the PATH, or name it in ${variable}.`);
  return found;
}

/**
 * Starts a program that has `home` for its files.
 * @param {string} program
 * @param {string[]} args
 * @param {string} home
 */
export function launch(program, args, home) {
  const child = spawn(program, args, { env: { ...process.env, HOME: home }, stdio: ["ignore", "ignore", "pipe"] });
  const exit = once(child, "exit");
  const running = { output: "", exit, stop: () => (child.kill(), exit) };
  child.stderr.on("data", (text) => (running.output += text));
  return running;
}

/**
 * Asks until the answer is truthy. An error counts as "not yet", since a page may be loading.
 * The limit is for a test that has failed, and is no measure of speed.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} ask
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, ask) {
  let cause;
  for (const end = Date.now() + 60_000; Date.now() < end; await setTimeout(50)) {
    try {
      const answer = await ask();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

/**
 * A click, as both kinds of WebDriver take it.
 * @param {number} x
 * @param {number} y
 */
export function clickActions(x, y) {
  const actions = [{ type: "pointerMove", x, y }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
  return [{ type: "pointer", id: "mouse", actions }];
}

/**
 * Typing, as both kinds of WebDriver take it.
 * @param {string} text
 */
export function keyActions(text) {
  const actions = [...text].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
  return [{ type: "key", id: "keyboard", actions }];
}
