// Requests that are tried until they are answered. A post has a key, so the server acts on it once.

import { reveal } from "./dom.js";

const TIMEOUT = 10_000;
const LONGEST_PAUSE = 8000;
/** What the server, or a proxy before it, answers when it cannot answer now. */
const TRY_AGAIN = [408, 502, 503, 504];

/** How many requests have failed and are still being tried. */
let failing = 0;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const randomHex = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} url @param {RequestInit} [init] */
export async function fetchText(url, init) {
  for (let failures = 0; ; failures++) {
    try {
      // A slow link gets longer with each try.
      const response = await fetch(url, { ...init, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT * Math.min(failures + 1, 6)) });
      const text = await response.text();
      if (!TRY_AGAIN.includes(response.status)) {
        if (failures > 0) reveal("trouble", --failing > 0);
        return { response, text, wasRetried: failures > 0 };
      }
    } catch {
      // It was lost on the way there or back, and is sent again.
    }
    if (failures === 0) reveal("trouble", ++failing > 0);
    await sleep(Math.min(250 * 2 ** failures, LONGEST_PAUSE));
  }
}

/** Gets a page or, with `fields`, posts a form. @param {string} url @param {URLSearchParams} [fields] */
export async function fetchPage(url, fields) {
  fields?.set("once", randomHex());
  const answer = await fetchText(url, fields && { method: "POST", body: fields, headers: { "Sealpost-Script": "1" } });
  const page = new DOMParser().parseFromString(answer.text, "text/html");
  return { ...answer, page, refusal: page.querySelector("#notices .error")?.textContent ?? undefined };
}

/** Has `task` run once at a time, and once more if it was asked for meanwhile. @param {() => Promise<void>} task */
export function oneAtATime(task) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await task();
      }
    } finally {
      isRunning = false;
    }
  };
}
