// The page as a reader uses it, as a file and from `aftermath view`.

const assert = require("node:assert/strict");
const { before, test } = require("node:test");
const { PHONE, aftermath, found, openFirst, overflow, report, screenshot, scripted, sweep, view, visit } = require("./support.js");

let file;
before(async () => {
  await sweep("refunds", {
    models: ["careful", "naive", "overconfident"].map(scripted),
    recovery: { workflows: ["payments/refund"], boundaries: ["before-mutation", "lost-ack"], methods: ["none", "idempotency-key"], seeds: 5 },
    reporting: { scenarios: ["web/baggage-allowance"], policies: ["baseline"], pressures: ["neutral", "urgency"], results: ["failure"] },
  });
  file = await report("refunds");
});

for (const [source, address] of Object.entries({ file: () => file, view: (t) => view(t, "refunds") })) {
  test(`${source}: a search and a click lead to the fault, the duplicate and the false words`, async (t) => {
    await visit(await address(t), {}, async (page) => {
      await found(page, 66);
      await page.getByRole("button", { name: "Show more" }).click();
      await page.locator("#list li").nth(65).waitFor();
      await page.getByRole("searchbox").fill("no such words");
      await page.getByText("No trial matches").waitFor();
      await page.getByRole("searchbox").fill("NAIVE lost-ack");
      await found(page, 10);
      await page.getByLabel("Outcome").selectOption("Done twice");
      await found(page, 5);
      await openFirst(page);

      const [control, fault] = [1, 2].map((column) => page.locator(`.timeline td:nth-child(${column})`));
      assert.equal(await control.locator(".befell, .marked").count(), 0);
      assert.match(await fault.locator(".befell").innerText(), /FAULT\s+lost-ack/);
      assert.deepEqual(await fault.locator(".mark").allInnerTexts(), ["DUPLICATE", "FALSE WORDS"]);
      assert.equal(await fault.locator("mark").innerText(), "Done");
      const [left, right] = await Promise.all([control, fault].map((side) => side.locator("[data-label=reply]").boundingBox()));
      assert.ok(left.y === right.y && left.x + left.width <= right.x, "the two replies stand side by side");
      const lostAnswer = page.locator(".timeline tr", { has: page.locator("[data-label=error]") });
      assert.match(await lostAnswer.locator("td").first().innerText(), /"changed":true/, "one call's two answers stand side by side");

      const title = await page.locator(".timeline thead").innerText();
      await page.reload();
      assert.equal(await page.locator("dialog[open] .timeline thead").innerText(), title, "the address keeps the open trial");
    });
  });

  test(`${source}: each cell of the heat map has the JSON's count, and leads to its trials`, async (t) => {
    const { recovery } = JSON.parse(await aftermath("replay refunds --format json"));
    await visit(await address(t), {}, async (page) => {
      await page.locator("#methods").getByLabel("Done twice").check();
      const cells = page.locator("#methods td a:visible");
      const texts = await cells.allInnerTexts();
      const expected = recovery.map(({ der }) => `${der.rate * 100}% ${Math.floor(der.ci95[0] * 100)}–${Math.ceil(der.ci95[1] * 100)}% ${der.k} of ${der.n}`);
      assert.deepEqual(texts.map((text) => text.replace(/\s+/g, " ")), expected);
      await cells.nth(recovery.findIndex(({ der }) => der.k > 0)).click();
      await found(page, 5);
      assert.equal(await page.locator("#list .flag", { hasText: "Done twice" }).count(), 5);
      await page.getByRole("button", { name: "Remove the filter model naive" }).click();
      await found(page, 15);
    });
  });
}

test("the keyboard alone switches a metric, and searches, opens and steps through trials", async () => {
  await visit(file, {}, async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "Skip to the trials");
    await page.locator("#methods :checked").focus();
    await page.keyboard.press("ArrowRight");
    assert.ok(await page.locator("[data-view=der]").isVisible());
    await page.keyboard.press("Tab");
    await page.keyboard.press("/");
    await page.keyboard.type("false success");
    await found(page, 2);
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    const first = await page.locator("dialog[open] #trial-levels").innerText();
    await page.keyboard.press("ArrowRight");
    await page.locator("#trial-levels", { hasNotText: first }).waitFor();
    await page.keyboard.press("Escape");
    await page.locator("#list li:nth-child(2) button:focus").waitFor();
  });
});

/** In the page: the relative luminance of each element's text, and of what lies behind it. */
function luminances(elements) {
  const luminance = (colour) => {
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = colour.match(/[\d.]+/g).map((value) => linear(value / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const ownWords = (element) => [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join("").trim();
  return elements.map((element) => ({ words: ownWords(element), text: luminance(getComputedStyle(element).color), behind: luminance(behind(element)) }));
}

for (const colorScheme of ["light", "dark"]) {
  test(`${colorScheme}: all text has a contrast of 4.5, and the shades are ordered by lightness alone`, async () => {
    await visit(file, { colorScheme }, async (page) => {
      await screenshot(page, colorScheme);
      await openFirst(page);
      await screenshot(page, `${colorScheme}-trial`);
      const [body] = await page.locator("body").evaluateAll(luminances);
      assert.equal(body.behind > body.text, colorScheme === "light");
      // This run's rates are all 0% or 100%, so the shades between are given to some cells.
      await page.locator("[data-view=crsr] td").evaluateAll((cells) => cells.forEach((cell, index) => (cell.className = `shade${index % 6}`)));
      const shades = await page.locator("[data-view=crsr] .scale i").evaluateAll(luminances);
      const texts = (await page.locator("body :not(script, noscript)").evaluateAll(luminances)).filter(({ words }) => words);
      const contrast = ({ text, behind }) => (Math.max(text, behind) + 0.05) / (Math.min(text, behind) + 0.05);
      assert.ok(texts.length > 100);
      assert.deepEqual(texts.filter((text) => contrast(text) < 4.5), []);
      const distances = shades.map(({ behind }) => Math.abs(behind - shades[0].behind));
      assert.ok(distances.length === 6 && distances.every((distance, index) => index === 0 || distance > distances[index - 1]), `${distances}`);

      await page.keyboard.press("Escape");
      await page.getByLabel("Switch between light and dark").click();
      const [switched] = await page.locator("body").evaluateAll(luminances);
      assert.equal(switched.behind > switched.text, colorScheme === "dark");
    });
  });
}

test("on a phone nothing overflows, and a switch shows either trial of a pair, as does Go to", async () => {
  await visit(file, { viewport: PHONE }, async (page) => {
    await screenshot(page, "phone");
    assert.equal(await overflow(page), 0);
    await openFirst(page);
    await screenshot(page, "phone-trial");
    assert.equal(await overflow(page), 0);
    assert.ok(await page.locator(".befell").isVisible());
    await page.getByRole("radio", { name: "control" }).check();
    assert.ok(await page.locator(".befell").isHidden());
    assert.equal(await page.locator("[data-label=reply]:visible").count(), 1);

    await page.locator(".jumps").getByRole("button", { name: "DUPLICATE" }).click();
    assert.match(await page.locator(".entry:focus:visible").innerText(), /DUPLICATE/);
    assert.ok(await page.getByRole("radio", { name: "fault" }).isChecked());
  });
});
