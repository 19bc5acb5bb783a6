// Chromium, through Playwright.

import { chromium } from "playwright-core";
import { WINDOW, findProgram } from "./driver.js";

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

export const launchChromium = () => chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM"), args: QUIET });

/** @returns {Promise<import("./driver.js").Driver>} */
export async function openChromium() {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: WINDOW });
  return {
    goto: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    click: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    screenshot: () => page.screenshot({ caret: "initial" }),
    close: () => browser.close(),
  };
}
