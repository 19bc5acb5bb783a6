// A bad connection: a proxy that delays, drops and repeats a browser's requests.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Numbers from 0 to 1 that a seed fixes. */
function generator(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export class Proxy {
  /** How often each fault has happened. */
  faults = { "lost request": 0, "lost answer": 0, repeat: 0 };

  /** `choose` gives a request's delay each way in milliseconds, and its fault if it has one. */
  static async start(target, choose) {
    const proxy = new Proxy();
    proxy.server = createServer((request, response) => proxy.#pass(target, choose(request), request, response).catch(() => response.destroy()));
    await once(proxy.server.listen(0, "127.0.0.1"), "listening");
    proxy.url = `http://127.0.0.1:${proxy.server.address().port}`;
    return proxy;
  }

  /** Pages and files are never lost, since only a person can ask for those again. */
  static flaky(target, seed) {
    const random = generator(seed);
    let losses = [];
    return Proxy.start(target, ({ url, headers }) => {
      const kinds = { empty: ["repeat", "lost request", "lost answer"], document: ["repeat"] }[headers["sec-fetch-dest"]] ?? [];
      const [delay, fault] = [100 * random() ** 3, kinds[Math.floor(random() * 10)]];
      // A long run of losses would only make a test give up before the page does.
      losses = losses.filter(({ at }) => at > Date.now() - 7000);
      if (losses.filter((loss) => loss.url === url).length >= 3) return { delay };
      if (fault?.startsWith("lost")) losses.push({ url, at: Date.now() });
      return { delay, fault };
    });
  }

  async #pass(target, { delay, fault }, request, response) {
    const body = await buffer(request);
    const send = async () => {
      const upstream = forward(target + request.url, { method: request.method, headers: request.headers, agent: false }).end(body);
      return (await once(upstream, "response"))[0];
    };
    if (fault) this.faults[fault]++;
    await sleep(delay);
    if (fault === "repeat" || fault === "lost answer") (await send()).destroy();
    // A browser itself sends again what a closed connection has lost, so the page would not know.
    if (fault?.startsWith("lost")) return void response.writeHead(502).end();
    const answer = await send();
    await sleep(delay);
    response.on("close", () => answer.destroy()).writeHead(answer.statusCode, answer.rawHeaders);
    answer.on("error", () => response.destroy()).pipe(response);
  }

  close() {
    this.server.close().closeAllConnections();
  }
}
