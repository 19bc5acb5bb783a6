// WebKitGTK, through WebDriver. It has no headless mode, so it needs a display such as Xvfb's.

import { once } from "node:events";
import { createServer } from "node:net";
import { WINDOW, clickActions, findProgram, keyActions, launch, until } from "./driver.js";

/**
 * @param {string} home An empty folder.
 * @returns {Promise<import("./driver.js").Driver>}
 */
export async function openWebKit(home) {
  const port = await freePort();
  const driver = launch(findProgram("WebKitWebDriver", "WEBKIT_DRIVER"), [`--port=${port}`], home);
  /** @type {(method: string, path: string, body?: object) => Promise<any>} */
  const send = async (method, path, body) => {
    const request = { method, body: JSON.stringify(body), signal: AbortSignal.timeout(60_000) };
    const answer = await fetch(`http://127.0.0.1:${port}${path}`, request);
    const { value } = await answer.json();
    if (!answer.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  };
  try {
    await until("WebKit's driver to start", () => send("GET", "/status"));
    const session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
    await send("POST", `${session}/window/rect`, WINDOW);
    return {
      goto: (url) => send("POST", `${session}/url`, { url }),
      evaluate: (expression) => send("POST", `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      click: (x, y) => send("POST", `${session}/actions`, { actions: clickActions(x, y) }),
      type: (text) => send("POST", `${session}/actions`, { actions: keyActions(text) }),
      screenshot: async () => Buffer.from(await send("GET", `${session}/screenshot`), "base64"),
      close: () => send("DELETE", session).finally(driver.stop),
    };
  } catch (error) {
    await driver.stop();
    throw new Error(driver.output, { cause: error });
  }
}

/** The driver cannot choose a port and say which. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}
