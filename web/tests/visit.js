// Serves the built site on this machine, and gives the tests hands for it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const TARGET = fileURLToPath(new URL("../../target", import.meta.url));
export const SITE = join(TARGET, "site");

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Chromium's flags for each way of drawing, all in software. */
const FLAGS = {
  WebGL2: ["--disable-features=WebGPUService"],
  WebGPU: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  none: ["--disable-features=WebGPUService", "--disable-3d-apis"],
};

/**
 * What the native `carom run` prints.
 * @param {string[]} words
 * @returns {{ checksum: string, balls: number }}
 */
export function run(...words) {
  const program = process.env.CAROM ?? join(TARGET, "debug/carom");
  return JSON.parse(execFileSync(program, ["run", ...words, "--json"], { encoding: "utf8" }));
}

/**
 * Polls until `probe` stops throwing. The limit only keeps a broken test from hanging.
 * @template T
 * @param {() => T | Promise<T>} probe
 */
export async function eventually(probe) {
  for (const start = Date.now(); ; await sleep(50)) {
    try {
      return await probe();
    } catch (error) {
      if (Date.now() - start > 120_000) throw error;
    }
  }
}

/**
 * A browser, and a server that has the site in a folder below its root.
 * @param {keyof typeof FLAGS} backend
 */
export async function startBrowser(backend) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url ?? "", "http://localhost").pathname.replace("/some/folder/", "") || "index.html";
    const body = await readFile(join(SITE, name)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS[backend] });
  return {
    address: `http://127.0.0.1:${port}/some/folder/`,
    browser,
    async stop() {
      await browser.close();
      server.close();
    },
  };
}

/** One tab. The canvas's `alt` has the window's title, which says what the viewer is doing. */
export class Visit {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    /** @type {string[]} */
    this.errors = [];
    page.setDefaultTimeout(120_000);
    // Playwright begins to watch for pickers some time after it is asked to, and would miss one that opens at once.
    page.on("filechooser", () => {});
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /** @param {string | RegExp} part */
  shows(part) {
    return eventually(async () => {
      const title = (await this.page.getAttribute("#world", "alt")) ?? "";
      assert(typeof part === "string" ? title.includes(part) : part.test(title), `${part} is not in: ${title}`);
      return title;
    });
  }

  /** Waits until the viewer has had a frame or two for the last input. */
  settle() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** How many drafts the browser has stored for the site. */
  drafts() {
    return this.page.evaluate(async () => {
      /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
      const result = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const database = await result(indexedDB.open("carom"));
      return result(database.transaction("drafts").objectStore("drafts").count());
    });
  }

  /** @param {string} key */
  async press(key) {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  /** @param {[number, number]} place */
  async click([x, y]) {
    await this.page.mouse.move(x, y);
    await this.settle();
    await this.page.mouse.click(x, y);
    await this.settle();
  }

  /** @param {[number, number]} place */
  async tap([x, y]) {
    await this.page.touchscreen.tap(x, y);
    await this.settle();
  }

  /**
   * Puts fingers down, moves them, and lifts them.
   * @param {[number, number][][]} stops Where all the fingers are at each moment.
   */
  async swipe(...stops) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [index, fingers] of [...stops, []].entries()) {
      const type = index === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
      });
      await this.settle();
    }
  }

  /**
   * Returns the file that a key saves, under its own name in `folder`.
   * @param {string} key
   * @param {string} folder
   */
  async save(key, folder) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(key)]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
}

/**
 * The area in pixels and the centre of all that is pure orange in a picture.
 * @param {Buffer} file
 */
export function orangeIn(file) {
  const { data, width, height } = PNG.sync.read(file);
  const sum = { area: 0, x: 0, y: 0 };
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (data[4 * pixel] > 250 && Math.abs(data[4 * pixel + 1] - 128) < 4 && data[4 * pixel + 2] < 4) {
      sum.area += 1;
      sum.x += (pixel % width) + 0.5;
      sum.y += Math.floor(pixel / width) + 0.5;
    }
  }
  return { area: sum.area, x: sum.x / sum.area, y: sum.y / sum.area, width, height };
}

/**
 * All the linear light that pure red and pure green add to the floor of a picture.
 * @param {Buffer} file
 */
export function pureLightIn(file) {
  const { data } = PNG.sync.read(file);
  /** @param {number} value */
  const linear = (value) => (value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const [floor, sums] = [
    [15, 19, 29],
    [0, 0],
  ];
  for (let at = 0; at < data.length; at += 4) {
    // Walls and text have more blue than the floor, and these balls leave less.
    for (const channel of data[at + 2] <= floor[2] + 1 ? [0, 1] : []) {
      sums[channel] += Math.max(linear(data[at + channel]) - linear(floor[channel]), 0);
    }
  }
  return sums;
}
