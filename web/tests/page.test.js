// The built page, driven as a visitor drives it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { eventually, orangeIn, pureLightIn, run, SITE, startBrowser, Visit } from "./visit.js";

const DESKTOP = { viewport: { width: 1100, height: 640 } };
const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

const MAC = { ...DESKTOP, userAgent: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Safari/605.1.15" };

/** Its ball is the only orange thing on the page. */
const STILL = `world = { width = 40, height = 20 }
  ball = [{ x = 10, y = 10, radius = 2, color = "#ff8000" }]`;

const folder = mkdtempSync(join(tmpdir(), "carom-"));
after(() => rmSync(folder, { recursive: true }));

/**
 * @param {string} name
 * @param {string | Buffer} contents
 */
function write(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/**
 * @param {number} found
 * @param {number} expected
 * @param {number} tolerance
 */
function assertNear(found, expected, tolerance) {
  assert(Math.abs(found - expected) <= tolerance, `${found} is not ${expected} ± ${tolerance}`);
}

test("the whole download is under 5 MB, and all but the index is in a folder that is named for its contents", () => {
  const [hash, ...others] = readdirSync(SITE).sort();
  assert.deepEqual(others, ["index.html"]);
  const index = readFileSync(join(SITE, "index.html"));
  const names = readdirSync(join(SITE, hash)).concat("index.html").sort();
  const source = new URL("../site/index.html", import.meta.url);
  const all = Buffer.concat(names.map((name) => readFileSync(name === "index.html" ? source : join(SITE, hash, name))));
  assert(all.length > 1e6 && all.length < 5e6, `${all.length} bytes`);
  assert.equal(execFileSync("cksum", { input: all, encoding: "utf8" }).split(" ")[0], hash);
  const linked = [...`${index}`.matchAll(/(?:href|src)="([^/"]*)/g)].map((match) => match[1]);
  assert.deepEqual(linked, [hash, hash, hash]);
});

test("a download that fails is not blamed on the browser, and an old browser is", async () => {
  const { browser, address, stop } = await startBrowser("none");
  try {
    for (const missing of ["load.js", "drafts.js", "carom.js", "carom.wasm.gzipped"]) {
      const page = await browser.newPage();
      await page.route(`**/${missing}`, (route) => route.fulfill({ status: 404 }));
      await page.goto(address);
      assert.doesNotMatch(await page.getByText("reload the page").innerText({ timeout: 120_000 }), /browser/);
    }
    const page = await browser.newPage();
    await page.addInitScript(() => Object.assign(WebAssembly, { validate: () => false }));
    await page.goto(address);
    await page.getByText("a browser from 2023").waitFor({ timeout: 120_000 });
  } finally {
    await stop();
  }
});

test("the page says that it is loading, and then that there is nothing to draw with", async () => {
  const { browser, address, stop } = await startBrowser("none");
  try {
    const page = await browser.newPage();
    const request = new Promise((resolve) => page.route("**/carom.wasm.gzipped", resolve));
    await page.goto(address);
    const held = await request;
    assert(await page.getByText("Loading").isVisible());
    await held.continue();
    await page.getByText("neither WebGPU nor WebGL2").waitFor({ timeout: 120_000 });
  } finally {
    await stop();
  }
});

for (const backend of /** @type {const} */ (["WebGL2", "WebGPU"])) {
  describe(backend, () => {
    /** @type {Awaited<ReturnType<typeof startBrowser>>} */
    let site;
    before(async () => {
      site = await startBrowser(backend);
    });
    after(() => site.stop());

    /**
     * A test in a tab of its own, which must log no error.
     * @param {string} name
     * @param {string} query
     * @param {(visit: Visit, page: import("playwright-core").Page) => Promise<void>} steps
     * @param {import("playwright-core").BrowserContextOptions} device
     */
    function visiting(name, query, steps, device = DESKTOP) {
      test(name, async () => {
        const context = await site.browser.newContext(device);
        try {
          const page = await context.newPage();
          const visit = new Visit(page);
          await page.goto(site.address + query);
          await visit.shows("carom | ");
          await steps(visit, page);
          assert.deepEqual(visit.errors, []);
        } finally {
          await context.close();
        }
      });
    }

    visiting("it runs, pauses and steps on this back end, with the checksum of carom run", "", async (visit, page) => {
      const context = backend.toLowerCase();
      assert(await page.evaluate((kind) => document.querySelector("canvas")?.getContext(kind) != null, context));
      await visit.shows(/swarm \| 1,200 balls .* step \d\d/);
      await visit.click([40, 38]);
      const steps = Number((await visit.shows("| paused")).match(/step ([\d,]+)/)?.[1].replace(",", "")) + 1;
      await visit.press("n");
      await visit.shows(`checksum ${run("swarm", "--balls", "1200", "--steps", `${steps}`).checksum}`);
    });

    const link = "?scene=hourglass&balls=300&seed=7&dt=0.02&cell_size=5&steps=120";
    visiting("a link sets the scene, and the address follows the settings", link, async (visit, page) => {
      const { checksum } = run("hourglass", "--balls", "300", "--seed", "7", "--dt", "0.02", "--steps", "120");
      await visit.shows(new RegExp(`step 120 \\| paused.*checksum ${checksum}`));
      await visit.press("g");
      const query = "?scene=hourglass&balls=300&seed=7&dt=0.02&cell_size=5.0&show=grid";
      await eventually(() => assert.equal(page.url(), site.address + query));
    });

    visiting(
      "balls flow and obstacles move as they do in carom run",
      "?scene=fountain&steps=90",
      async (visit, page) => {
        await visit.shows(`checksum ${run("fountain", "--steps", "90").checksum}`);
        for (const scene of ["shaker", "convection"]) {
          await page.goto(`${site.address}?scene=${scene}&balls=200&steps=60`);
          await visit.shows(`checksum ${run(scene, "--balls", "200", "--steps", "60").checksum}`);
        }
      },
    );

    const bad = "?scene=gas&balls=%3Cimg%20src=x%3E&dt=0";
    visiting("a bad link's faults are all named as text, and its address is put right", bad, async (visit, page) => {
      await visit.shows(/swarm \| 1,200 balls.*`balls` must be a whole .* to 1000000, not "<img src=x>" `dt` must be/);
      assert.equal(page.url(), `${site.address}?scene=swarm&balls=1200`);
      await page.goto(`${site.address}?scene=bounce&colour=size&ref=x`);
      await visit.shows(/bounce \|.*"colour" \(did you mean `color`\?\), "ref"/);
      assert.equal(page.url(), `${site.address}?scene=bounce`);
      await page.goto(`${site.address}?scene=gas&dt=1e6`);
      await visit.shows(/step 0 \| paused.*A step took over 4 seconds/);
    });

    visiting("files open by the picker and by a drop, and bad ones lose nothing", "?paused", async (visit, page) => {
      const scene = write("mine.toml", 'world = { width = 50, height = 50 }\nswarm = [{ file = "data/balls.csv" }]');
      const table = write("balls.csv", Buffer.from("\ufeffx,y,radius,vx\r\n5,5,1,3\r\n9,5,1,0\r\n", "utf16le"));
      for (const [files, expected] of /** @type {const} */ ([
        [[scene], /swarm \|.*balls.csv: cannot be read: pick or drop it together/],
        [[table, scene], /mine.toml \| 2 balls/],
      ])) {
        const [picker] = await Promise.all([page.waitForEvent("filechooser"), visit.click([40, 149])]);
        await picker.setFiles(files);
        await visit.shows(expected);
      }
      for (const [name, text, expected] of [
        ["bad.toml", "[world]\nwidht = 9", "bad.toml, line 2: unknown key `widht`"],
        ["bad.snap", "not a snapshot", "this is not a carom snapshot"],
        ["huge.toml", "world = { area_fraction = 0.3 }\nswarm = [{ count = 1e8 }]", "a tab holds up to 1000000 balls"],
      ]) {
        await page.evaluate(
          ([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            document.querySelector("canvas")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
          },
          [name, text],
        );
        assert.match(await visit.shows(expected), /mine.toml \| 2 balls/);
      }
    });

    visiting("the mouse builds, and saves are downloads that carom reads", "?paused", async (visit, page) => {
      await page.setInputFiles("#files", write("still.toml", STILL));
      await visit.shows("still.toml | 1 ball");
      // The world is 790 pixels wide, and starts 310 in.
      const scale = (0.97 * 790) / 40;
      const drawn = orangeIn(await page.screenshot());
      assertNear(drawn.x, 705 - 10 * scale, 1);
      assertNear(Math.sqrt(drawn.area / Math.PI), 2 * scale, 1);
      const picture = orangeIn(readFileSync(await visit.save("p", folder)));
      assert.deepEqual(
        [picture.width, picture.area, Math.round(picture.x + 310)],
        [790, drawn.area, Math.round(drawn.x)],
      );

      for (const [key, x] of /** @type {const} */ ([
        ["9", 900],
        ["6", 700],
      ])) {
        await visit.press(key);
        await page.mouse.move(x, 200);
        await page.mouse.down();
        await page.mouse.move(x + 100, 300);
        await page.mouse.up();
      }
      await visit.shows("2 balls | 0 rects | 1 segment");
      const [question] = await Promise.all([
        page.waitForEvent("dialog"),
        page.evaluate(() => void setTimeout(() => location.reload())),
      ]);
      assert.equal(question.type(), "beforeunload");
      await question.dismiss();
      await visit.press("Control+z");
      await visit.shows("1 ball |");
      await visit.press("Control+y");
      await visit.press("n");
      const title = await visit.shows(/2 balls .* step 1 \| paused/);
      for (const key of ["Control+s", "s"]) {
        const path = await visit.save(key, folder);
        assert(title.includes(`checksum ${run(path, "--steps", "0").checksum}`), `${path} differs from ${title}`);
      }

      await page.setViewportSize({ width: 710, height: 500 });
      await eventually(async () => assertNear(orangeIn(await page.screenshot()).x, 510 - 97, 1));
    });

    visiting(
      "on a phone it has every pixel, and fingers pick, pan, pinch and draw",
      "?paused",
      async (visit, page) => {
        await page.setInputFiles("#files", write("still.toml", STILL));
        await visit.shows("still.toml | 1 ball");
        assert.deepEqual(await page.evaluate(() => document.querySelector("canvas")?.width), 780);
        const ball = async () => orangeIn(await page.screenshot({ scale: "css" }));
        const start = await ball();
        assertNear(start.x, 195 - 0.97 * 97.5, 1);

        await visit.tap([start.x, start.y]);
        await visit.shows("ball 0 selected");
        await visit.swipe([[200, 300]], [[230, 300]], [[260, 300]]);
        const panned = await ball();
        assertNear(panned.x, start.x + 60, 1.5);
        /** @type {(reach: number) => [number, number][]} */
        const fingers = (reach) => [-reach, reach].map((offset) => [panned.x + offset, panned.y]);
        await visit.swipe(fingers(40), fingers(41), fingers(60), fingers(80));
        assertNear(Math.sqrt((await ball()).area / start.area), 2, 0.15);

        // The tab of tools, and among them Pour, which two fingers must not use, and then the peg.
        await visit.tap([147, 742]);
        await visit.tap([347, 462]);
        await visit.swipe(
          [[250, 200]],
          [
            [250, 200],
            [300, 200],
          ],
          [
            [250, 220],
            [300, 220],
          ],
        );
        assert.match(await visit.shows("| paused"), /\| 1 ball \|/);
        await visit.tap([250, 200]);
        await visit.shows(/\| \d+ balls/);
        await visit.tap([290, 704]);
        await visit.shows(/\| 1 ball \|.*Undid the pouring/);
        await visit.tap([242, 520]);
        await visit.tap([320, 150]);
        await visit.shows("1 segment");
        await visit.tap([290, 704]);
        await visit.shows("Undid the drawing");
      },
      PHONE,
    );

    visiting("a scene has only the files that came with it, and keeps them", "?paused", async (visit, page) => {
      const scene = 'world = { width = 50, height = 50 }\nswarm = [{ file = "balls.csv" }]';
      const table = write("balls.csv", "x,y,radius\n5,5,1\n9,5,1\n");
      const other = write("other.csv", "x,y,radius\n5,5,1\n");
      await page.setInputFiles("#files", [write("mine.toml", scene), table, other]);
      await visit.shows(/mine.toml \| 2 balls.*Not opened: other.csv\./);
      await page.setInputFiles("#files", write("second.toml", scene));
      await visit.shows(/mine.toml \| 2 balls.*pick or drop it together/);

      await page.setInputFiles("#files", write("mine.toml", "broken ="));
      await visit.shows("mine.toml, line 1");
      const restart = async () => {
        await visit.press("n");
        await visit.shows("step 1");
        await visit.press("r");
        await visit.shows("mine.toml | 2 balls | 0 rects | step 0");
      };
      await restart();
      await page.setInputFiles("#files", write("mine.toml", STILL));
      await visit.shows("mine.toml | 1 ball");
      await visit.press("Control+z");
      await restart();
      await page.setInputFiles("#files", [other, table]);
      await visit.shows(/other.csv \| 1 ball.*Not opened: balls.csv\./);
    });

    visiting("each save has a name of its own", "?scene=bounce&paused", async (visit) => {
      for (const [key, extension] of Object.entries({ "Control+s": "toml", s: "snap", p: "png" })) {
        const names = [await visit.save(key, folder), await visit.save(key, folder)].map((path) => basename(path));
        assert.deepEqual(names, [`carom-bounce-0.${extension}`, `carom-bounce-0-2.${extension}`]);
      }
    });

    visiting("a world grows from 100 balls to 200,000 and back", "?scene=gas&balls=100", async (visit, page) => {
      await visit.shows(/step \d\d\d/);
      for (const balls of [200_000, 100]) {
        await visit.click([175, 128]);
        await visit.press("Control+a");
        await page.keyboard.type(`${balls}\n`);
        await visit.shows(`| ${balls.toLocaleString("en")} balls`);
      }
    });

    visiting("specks give the light of the area that they cover", "?scene=empty&paused", async (visit, page) => {
      const specks = `world = { width = 4000, height = 2000 }
        swarm = [
          { count = 80000, radius = 2, color = "red", region = { right = 2000 } },
          { count = 20000, radius = 2, color = "lime", region = { left = 2000 } },
        ]`;
      const [picker] = await Promise.all([page.waitForEvent("filechooser"), visit.press("Control+o")]);
      await picker.setFiles(write("specks.toml", specks));
      await visit.shows("100,000 balls");
      const [red, green] = pureLightIn(readFileSync(await visit.save("p", folder)));
      assertNear(red / green, 4, 0.15);
    });

    visiting(
      "on a Mac the shortcuts go with Cmd, though it swallows the release of a key",
      "?scene=empty&paused",
      async (visit, page) => {
        await visit.press("0");
        await visit.click([700, 300]);
        await visit.shows("1 segment");
        await visit.press("Meta+z");
        await visit.shows("Undid the drawing");
        await page.evaluate(() => addEventListener("keyup", (event) => event.metaKey && event.stopPropagation(), true));
        assert.notEqual(await visit.save("Meta+s", folder), await visit.save("Meta+s", folder));
        await Promise.all([page.waitForEvent("filechooser"), visit.press("Meta+o")]);
      },
      MAC,
    );

    visiting("the picker opens within the click or the key that asks for it", "?paused", async (visit, page) => {
      const cause = () => page.getAttribute("#files", "data-cause");
      await page.evaluate(() => {
        const picker = /** @type {HTMLElement} */ (document.getElementById("files"));
        picker.click = () => picker.setAttribute("data-cause", `${window.event?.type}`);
      });
      // The open list of scenes covers the button.
      await visit.click([50, 128]);
      await visit.click([40, 152]);
      await visit.shows("carom | empty");
      assert.equal(await cause(), null);
      await visit.click([40, 149]);
      assert.equal(await cause(), "click");
      await visit.press("Control+o");
      assert.equal(await cause(), "keydown");
    });

    visiting(
      "Copy link has the number that is being typed",
      "?scene=cradle&paused",
      async (visit, page) => {
        await visit.click([165, 191]);
        await visit.press("Control+a");
        await page.keyboard.type("42");
        await page.mouse.click(120, 170);
        await visit.shows("The link is copied");
        const copied = await page.evaluate(() => navigator.clipboard.readText());
        assert.equal(copied, `${site.address}?scene=cradle&gravity=0.0,42.0`);
      },
      { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] },
    );

    visiting("the drawings of closed tabs are offered until they are saved or discarded", "", async (_, first) => {
      await first.close();
      const open = async (/** @type {string} */ query) => {
        const visit = new Visit(await first.context().newPage());
        await visit.page.goto(site.address + query);
        await visit.shows("| paused");
        return visit;
      };
      let checksum;
      for (const [index, scene] of ["cradle", "bounce"].entries()) {
        const visit = await open(`?scene=${scene}&paused`);
        await visit.press("0");
        await visit.click([700, 450]);
        checksum = (await visit.shows("1 segment")).match(/checksum \w+/)?.[0];
        await eventually(async () => assert.equal(await visit.drafts(), index + 1));
        // As on iOS, the page is not told that it closes.
        await visit.page.close({ runBeforeUnload: false });
      }
      // A restored drawing is still unsaved, so it is offered again.
      for (const isLast of [false, true]) {
        const visit = await open("?paused");
        await visit.page.getByText("unsaved edits to bounce").waitFor();
        await visit.page.getByRole("button", { name: "Restore" }).click();
        await visit.shows(new RegExp(`1 ball \\| 0 rects \\| 1 segment.*${checksum}`));
        assert.equal(await visit.drafts(), 2);
        if (isLast) await visit.save("Control+s", folder);
        await eventually(async () => assert.equal(await visit.drafts(), isLast ? 1 : 2));
        assert.deepEqual(visit.errors, []);
        await visit.page.close({ runBeforeUnload: false });
      }
      const visit = await open("?paused");
      await visit.page.getByText("unsaved edits to cradle").waitFor();
      await visit.page.getByRole("button", { name: "Discard" }).click();
      await visit.page.locator("#draft").waitFor({ state: "hidden" });
      assert.equal(await visit.drafts(), 0);
    });

    visiting("a drawing outlives the graphics device", "?scene=empty", async (visit, page) => {
      await visit.press("0");
      await visit.click([700, 300]);
      await visit.shows("1 segment");
      await page.evaluate((backend) => {
        const context = /** @type {any} */ (document.querySelector("canvas")?.getContext(backend.toLowerCase()));
        if (backend === "WebGL2") context.getExtension("WEBGL_lose_context").loseContext();
        else context.getConfiguration().device.destroy();
      }, backend);
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download your").click()]);
      await download.saveAs(join(folder, "rescued.snap"));
      run(join(folder, "rescued.snap"), "--steps", "0", "--save", join(folder, "rescued.toml"));
      assert.match(readFileSync(join(folder, "rescued.toml"), "utf8"), /\[\[peg]]/);

      page.on("dialog", (question) => question.accept());
      await page.reload();
      await page.getByRole("button", { name: "Restore" }).click();
      await visit.shows("1 segment");
    });

    visiting("a browser with no storage says that it cannot keep a drawing", "?scene=empty", async (visit, page) => {
      await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
      await page.reload();
      await visit.shows("carom | empty");
      await visit.press("0");
      await visit.click([700, 300]);
      await visit.shows(/1 segment.*cannot keep your edits/);
    });

    visiting("a button times the machine on the suite's work", "?scene=bounce&paused", async (visit) => {
      await visit.click([230, 84]);
      await visit.click([60, 386]);
      await visit.shows(`timed gas to ${run("gas", "--steps", "260").checksum}`);
    });
  });
}
