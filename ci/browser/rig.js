"use strict";
// A project folder in which snag is run, and a browser to open its reports in.

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

/** @typedef {import("puppeteer-core").Page} Page */

const build = path.resolve(__dirname, "../../build");

class Project {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "snag-browser-"));

  /** @param {string} name @param {string} text */
  write(name, text) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  /** @param {string} name */
  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  /** Runs a line of shell that must end with `status`. @param {number} status @param {string} line @param {string} [input] */
  run(status, line, input = "") {
    const env = { ...process.env, PATH: `${build}:${process.env.PATH}` };
    const ran = spawnSync("bash", ["-c", line], { cwd: this.folder, env, input, encoding: "utf8" });
    if (ran.status !== status) throw new Error(`${line}\nexited ${ran.status}, not ${status}\n${ran.stdout}${ran.stderr}`);
    return ran.stdout + ran.stderr;
  }

  /** @param {string} [run] */
  report(run = "snag-report") {
    return pathToFileURL(path.join(this.folder, run, "index.html")).href;
  }

  remove() {
    fs.rmSync(this.folder, { recursive: true });
  }
}

/** Firefox has WebGL only with a display, so it is given one where there is one. @param {string} name */
function launch(name) {
  if (name === "firefox")
    return puppeteer.launch({
      browser: "firefox",
      executablePath: "/usr/bin/firefox-esr",
      headless: !process.env.DISPLAY,
      extraPrefsFirefox: { "webgl.force-enabled": true },
    });
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({ executablePath: "/usr/bin/chromium", args: [...asRoot, "--enable-unsafe-swiftshader"] });
}

/** @param {Page} page @param {string} selector */
const texts = (page, selector) =>
  page.$$eval(selector, (items) => items.filter((item) => !item.closest("[hidden]")).map((item) => String(item.textContent)));

/** Clicks a button of the finding that says `words`, and returns what it copied.
 * @param {Page} page @param {string} words @param {string} label */
async function copied(page, words, label) {
  await page.click(`::-p-xpath(//article[contains(., "${words}")]//button[starts-with(., "${label}")])`);
  return (await texts(page, "#toast"))[0];
}

/** Waits for the 3D view to come to rest. @param {Page} page */
const settled = (page) => page.waitForSelector(".stage #viewer[aria-busy=false]:not([hidden])", { timeout: 60000 });

/** The shares of the 3D view that are plainly of each colour. @param {Page} page */
async function colours(page) {
  await settled(page);
  return page.$eval("#viewer canvas", (canvas) => {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(canvas.width, canvas.height).getContext("2d"));
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const shares = { red: 0, cyan: 0, blue: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b] = data.subarray(i, i + 3);
      if (r > g + 70 && r > b + 70) shares.red += 4 / data.length;
      if (g > r + 60 && b > r + 60 && b < g + 35) shares.cyan += 4 / data.length;
      if (b > g + 60 && b > r + 90) shares.blue += 4 / data.length;
    }
    return shares;
  });
}

/** Where the 3D view's camera is, once it has come to rest. @param {Page} page */
async function eye(page) {
  await settled(page);
  return (await texts(page, ".legend output"))[0].slice(1, -1).split(",").map(Number);
}

module.exports = { Project, launch, texts, copied, settled, colours, eye };
