"use strict";
// Uses reports as a person would, in each browser, and runs the commands that they copy.

const assert = require("node:assert/strict");
const { after, afterEach, before, beforeEach, describe, it } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { Project, launch, texts, copied, settled, colours, eye } = require("./rig.js");

const room = "map = '''\n#######\n#E....#\n#.....#\n#.....#\n#######\n'''\n";
/** @param {string} name @param {string} at @param {string} by */
const crate = (name, at, by) => `[[prop]]\nkind = 'crate'\nname = '${name}'\nat = ${at}\n[[damage]]\naction = 'move'\npart = '${name}'\nby = ${by}\n`;
const floating = room + crate("box", "[3, 2]", "[0, 0.3, 0]");
/** @param {number} by */
const twoCrates = (by) => room + crate("east", "[5, 3]", `[${-by}, 0, 0]`) + crate("west", "[1, 3]", `[0, 0, ${-by}]`);
const odd = "it's <b> $(x)";

for (const name of (process.env.SNAG_BROWSERS ?? "chromium firefox").split(" "))
  describe(name, () => {
    /** @type {import("puppeteer-core").Browser} */ let browser;
    /** @type {import("puppeteer-core").Page} */ let page;
    /** @type {Project} */ let project;
    /** @type {unknown[]} */ let errors;
    const night = new Project();
    const current = async () => (await texts(page, ".finding.current p"))[0];

    before(async () => {
      browser = await launch(name);
      for (const scene of ["b", "c", "d"]) night.write(`${scene}.plan.toml`, scene === "b" ? floating : room);
      night.run(1, "snag check . --no-pictures --out last");
      night.write("a.plan.toml", room);
      night.write("c.plan.toml", room + crate("fresh", "[2, 2]", "[0, 0.2, 0]") + crate("later", "[5, 3]", "[0, 0.5, 0]"));
      night.write("d.plan.toml", "map = 3");
      night.run(2, "snag check . --previous last");
    });
    after(async () => {
      await browser.close();
      night.remove();
    });
    beforeEach(async () => {
      project = new Project();
      page = await browser.newPage();
      await page.setViewport({ width: 1280, height: 800 });
      errors = [];
      page.on("pageerror", (error) => errors.push(error));
    });
    afterEach(async () => {
      await page.close();
      project.remove();
      assert.deepEqual(errors, []);
    });

    it("reproduces beside the report, and waives with a reason, from a moved report", async () => {
      project.write(`${odd}.plan.toml`, floating);
      project.write("other.plan.toml", room);
      project.run(1, "snag check . --no-pictures --out ci-run && exit 0; mv ci-run 'down load'; exit 1");
      const results = project.read("down load/results.json");
      await page.goto(project.report("down load"));
      assert.match(project.run(1, await copied(page, "floats", "Reproduce")), /box floats/);
      assert.equal(project.read("down load/results.json"), results);
      const waive = await copied(page, "floats", "Waive");
      assert.match(project.run(2, waive), /needs a reason/);
      project.write("waive.sh", waive);
      assert.match(project.run(0, "script -qec 'bash waive.sh' /dev/null", "It is a ghost\n"), /Why may this stay/);
      project.run(0, "snag check . --no-pictures");
      await page.goto(project.report());
      assert.match((await texts(page, ".finding"))[0], /Waived: It is a ghost/);
      const first = project.read("snag-report/results.json");
      project.run(0, await copied(page, "floats", "Reproduce"));
      assert.equal(project.read("snag-report/results.json"), first);
    });

    it("approves one change of two, each with its own before and after", async () => {
      project.write("a.plan.toml", twoCrates(0));
      project.run(0, "snag check . && snag approve");
      project.write("a.plan.toml", twoCrates(0.5));
      project.run(1, "snag check .");
      assert.match(project.run(2, "snag approve --scene a --shot 1"), /a picture alone would not accept/);
      await page.goto(project.report());
      assert.equal((await page.$$(".finding .change")).length, 2);
      const approve = await copied(page, "east moved", "Approve");
      await settled(page);
      await page.select("[name=layer]", "earlier");
      assert.ok((await colours(page)).cyan > 0.01);
      project.run(0, approve);
      project.run(1, "snag check .");
      await page.goto("about:blank");
      await page.goto(project.report());
      assert.deepEqual(await texts(page, ".finding p:not(.soft)"), ["west moved 50 cm along -Z"]);

      await page.click(".finding .change [data-do=enlarge]");
      await page.waitForFunction(() => Number(document.querySelector("dialog .stack")?.clientWidth) > 640);
      const box = await page.$eval("dialog .stack", (stack) => stack.getBoundingClientRect().toJSON());
      await page.mouse.move(box.x + box.width / 2, box.y + 100);
      await page.mouse.down();
      await page.mouse.move(box.x + box.width / 4, box.y + 100, { steps: 3 });
      await page.mouse.up();
      assert.ok(Math.abs((await page.$eval("dialog .divider", (line) => line.getBoundingClientRect().x)) - box.x - box.width / 4) < 8);
      await page.keyboard.press("Escape");
      project.run(0, `${await copied(page, "west moved", "Approve")} && snag check .`);
    });

    it("names the sides of a comparison, counts it, and reproduces it", async () => {
      project.write("old.plan.toml", twoCrates(0));
      project.write("new.plan.toml", twoCrates(0.5) + crate("box", "[3, 1]", "[0, 0.3, 0]"));
      project.run(1, "snag compare old.plan.toml new.plan.toml");
      await page.goto(project.report());
      assert.match((await texts(page, "header p"))[0], /Before: old.plan.toml · After: new.plan.toml.*3 changes, 1 error, 1 introduced, 0 fixed/);
      assert.equal((await texts(page, ".finding")).length, 4);
      assert.equal((await page.$$(".finding .change")).length, 3);
      assert.match(project.run(1, await copied(page, "east moved", "Reproduce")), /east moved 50 cm/);
    });

    it("leads with what is new, and filters with a count", async () => {
      await page.goto(night.report());
      const news = await texts(page, "#news li");
      assert.deepEqual(news.map((line) => /\w:/.exec(line)?.[0]), ["d:", "c:", "c:"]);
      assert.match(await page.title(), /2 introduced, 0 fixed, 1 scene newly unchecked/);
      await page.select("[name=state]", "new");
      assert.deepEqual(await texts(page, "#count"), ["2 of 3 findings, in 2 scenes"]);
      await page.select("[name=severity]", "warning");
      assert.match((await texts(page, "#nothing"))[0], /Nothing matches/);
      await page.click("[data-do=clear]");
      const id = await page.$eval(".finding", (finding) => String(finding.getAttribute("data-id")));
      for (const word of ["LATER", id]) {
        await page.keyboard.press("/");
        await page.keyboard.type(word);
        assert.deepEqual(await texts(page, "#count"), ["1 of 3 findings, in 1 scene"]);
        await page.keyboard.press("Escape");
      }
    });

    it("keeps links from night to night, under a filter, and on going back", async () => {
      await page.goto(night.report("last"));
      const anchor = new URL(await copied(page, "box floats", "Copy link")).hash;
      assert.match(await copied(page, "box floats", "Copy position"), /^[\d.]+, 0.3, [\d.]+$/);
      await page.goto(night.report());
      await page.select("[name=state]", "new");
      await page.evaluate((hash) => void (location.hash = hash), anchor);
      await page.waitForSelector(".finding.current:not([hidden])");
      assert.match(await current(), /box floats/);
      assert.equal(await page.$eval("select[name=state]", (select) => select.value), "");
      await page.evaluate(() => history.back());
      await page.waitForSelector(".scene[hidden]");
      assert.equal(await page.$eval("select[name=state]", (select) => select.value), "new");
      await page.evaluate((hash) => void (location.hash = `${hash}0`), anchor);
      await page.waitForSelector("#lost:not([hidden])");
    });

    it("steps from where it was clicked, and after a search", async () => {
      await page.goto(night.report());
      const messages = await texts(page, ".finding p:not(.soft)");
      await copied(page, messages[1], "Copy position");
      await page.keyboard.press("j");
      assert.equal(await current(), messages[2]);
      await page.keyboard.press("/");
      await page.keyboard.type("floats\n");
      await page.keyboard.press("k");
      assert.equal(await current(), messages[1]);
    });

    it("loads a level only when asked, paints its fault, and walks within its walls", async () => {
      await page.goto(night.report());
      assert.equal(await page.evaluate(() => "THREE" in window), false);
      const [x, , z] = (await copied(page, "box floats", "Copy position")).split(",").map(Number);
      const near = await eye(page);
      assert.ok(Math.hypot(near[0] - x, near[2] - z) < 4);
      assert.ok((await colours(page)).red > 0.02);
      await page.select("[name=layer]", "floor");
      assert.ok((await colours(page)).blue > 0.05);
      await page.select("[name=mode]", "walk");
      await page.keyboard.down("w");
      await sleep(3000);
      await page.keyboard.up("w");
      const far = await eye(page);
      assert.ok(Math.hypot(far[0] - near[0], far[2] - near[2]) > 1, `${near} to ${far}`);
      assert.ok(far[0] > 2 && far[0] < 12 && far[2] > 2 && far[2] < 8 && Math.abs(far[1] - 1.6) < 0.15, String(far));
    });

    it("serves its pictures without WebGL, and fits a phone", async () => {
      await page.evaluateOnNewDocument(() => void (HTMLCanvasElement.prototype.getContext = () => null));
      await page.setViewport({ width: 390, height: 800 });
      await page.goto(night.report());
      await page.click(".finding img");
      await page.waitForFunction(() => Number(document.querySelector("dialog img")?.clientWidth) >= 640);
      assert.match((await texts(page, ".stage"))[0], /needs WebGL/);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    });
  });
