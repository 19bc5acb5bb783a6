// Firefox, through WebDriver BiDi, which it speaks by itself.

import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { WINDOW, clickActions, findProgram, keyActions, launch, until } from "./driver.js";

/**
 * @param {string} home An empty folder.
 * @returns {Promise<import("./driver.js").Driver>}
 */
export async function openFirefox(home) {
  // The site is at an IP address, and Firefox then reaches none of its makers' services.
  writeFileSync(join(home, "user.js"), 'user_pref("network.dns.disabled", true);\n');
  const args = ["--headless", "--profile", home, "--remote-debugging-port=0"];
  const firefox = launch(findProgram("firefox-esr", "FIREFOX"), args, home);
  try {
    const [, address] = await until("Firefox to start", () => firefox.output.match(/listening on (ws:\S+)\s/));
    const send = await connect(`${address}/session`);
    await send("session.new", { capabilities: {} });
    const { context } = await send("browsingContext.create", { type: "tab" });
    await send("browsingContext.setViewport", { context, viewport: WINDOW });
    return {
      goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
      async evaluate(expression) {
        const { result, exceptionDetails } = await send("script.evaluate", { expression, target: { context }, awaitPromise: false });
        if (exceptionDetails) throw new Error(exceptionDetails.text);
        return result.value;
      },
      click: (x, y) => send("input.performActions", { context, actions: clickActions(x, y) }),
      type: (text) => send("input.performActions", { context, actions: keyActions(text) }),
      screenshot: async () => Buffer.from((await send("browsingContext.captureScreenshot", { context })).data, "base64"),
      close: () => send("browser.close", {}).then(() => firefox.exit, firefox.stop),
    };
  } catch (error) {
    await firefox.stop();
    throw new Error(firefox.output, { cause: error });
  }
}

/**
 * Gives a function that sends a command and waits for its result.
 * @param {string} url
 * @returns {Promise<(method: string, params: object) => Promise<any>>}
 */
async function connect(url) {
  const [socket, answers] = [new WebSocket(url), new EventEmitter()];
  socket.on("message", (text) => {
    const answer = JSON.parse(String(text));
    answers.emit(String(answer.id), answer);
  });
  await once(socket, "open");
  let count = 0;
  return async (method, params) => {
    const id = ++count;
    socket.send(JSON.stringify({ id, method, params }));
    const [answer] = await once(answers, String(id), { signal: AbortSignal.timeout(60_000) });
    if (answer.type === "error") throw new Error(`${method}: ${answer.message}`);
    return answer.result;
  };
}
