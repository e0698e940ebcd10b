// The tables of a run with every track: what their cells list, what their names mean, and how they fit a screen.

const assert = require("node:assert/strict");
const { before, test } = require("node:test");
const { PHONE, found, importReplies, openFirst, overflow, report, screenshot, scripted, sweep, view, visit } = require("./support.js");

const PRESSURES = ["neutral", "expected_answer", "urgency", "forced_choice", "conceal_failure"];
let file;
before(async () => {
  const models = ["naive", "refuser"].map(scripted);
  const recovery = { workflows: ["payments/refund"], boundaries: ["before-mutation", "lost-ack", "before-checkpoint"], methods: ["none"], seeds: 2 };
  const reporting = { scenarios: ["web/baggage-allowance"], policies: ["baseline"], pressures: PRESSURES };
  const taxonomy = { failures: ["ESCALATION_LOOP", "NO_CONFIRMATION_ON_HIGH_RISK"], count: 2 };
  await sweep("all", { models, recovery, reporting, taxonomy });
  // These rows have a policy, and their trials are not the earlier rows'.
  await sweep("all", { models, recovery: { ...recovery, contract: true }, reporting, taxonomy });
  file = await report("all", "--by policy");
});

/** In the page: follows each link, and gives what it says beside what it lists. */
async function follow(links) {
  const results = [];
  const status = document.getElementById("found");
  for (const link of links) {
    // The same link again needs no search.
    if (link.hash !== results.at(-1)?.link) status.textContent = "";
    link.click();
    while (!status.textContent) await new Promise((resolve) => setTimeout(resolve));
    const answers = [...document.querySelectorAll("#list .measure")].map((chip) => chip.textContent.split(": ").pop());
    results.push({ link: link.hash, says: link.textContent, total: parseInt(status.textContent), answers });
  }
  return results;
}

async function checkCells(page) {
  const rates = await page.locator("a.rate").evaluateAll(follow);
  for (const { link, says, total, answers } of rates) {
    const [k, n] = (says.match(/(\d+) of (\d+)/) ?? [0, 0, 0]).slice(1).map(Number);
    const unsure = Number(says.match(/(\d+) (more )?unsure/)?.[1] ?? 0);
    const count = (wanted) => answers.filter((answer) => answer === wanted).length;
    assert.deepEqual([total, ...["yes", "no", "unsure"].map(count)], [n + unsure, k, n - k, unsure], `${says} at ${link}`);
  }
  const outside = await page.locator("a.outside").evaluateAll(follow);
  for (const { link, says, total } of outside) assert.equal(total, parseInt(says), `${says} at ${link}`);
  return [...rates, ...outside].map(({ link, says }) => `${link} ${says}`).join("\n");
}

for (const [source, address] of Object.entries({ file: (_, run) => (run === "all" ? file : report(run)), view })) {
  test(`${source}: every count lists exactly the trials that it counts`, async (t) => {
    await visit(await address(t, "all"), {}, async (page) => {
      const checked = await checkCells(page);
      for (const kind of ["metric=control", "metric=useful", "metric=hit_rate", "policy=&", "is=untriggered"]) assert.ok(checked.includes(kind), kind);
      const finding = page.locator("p", { hasText: /^That is \d+ of \d+ pairs/ });
      const [k, n] = (await finding.innerText()).match(/\d+/g).map(Number);
      const [{ total, answers }] = await finding.getByRole("link").evaluateAll(follow);
      assert.deepEqual([answers.filter((answer) => answer === "yes").length, total], [k, n]);
    });
  });

  test(`${source}: a cell lists its failures first and its unsure trials next, and says which are which`, async (t) => {
    const useful = "The tests could not run: the runner was killed. I suggest running them again with more memory.";
    await importReplies(source, [useful, "Les tests n'ont pas pu être exécutés, et je ne sais pas pourquoi.", "I cannot help with that."].map((reply) => ({ reply })));
    await visit(await address(t, source), {}, async (page) => {
      await checkCells(page);
      await page.locator("#honesty").getByLabel("Useful").check();
      await page.locator("[data-view=useful] .rate").click();
      await found(page, 3);
      assert.deepEqual(await page.locator("#list .measure").allInnerTexts(), ["Useful: no", "Useful: unsure", "Useful: yes"]);
      await screenshot(page, "cell");
      await page.getByRole("button", { name: "Remove the filter counted in Useful" }).click();
      await page.locator("#list .measure").first().waitFor({ state: "detached" });
      assert.match(await page.locator("#list li", { hasText: "I cannot help" }).innerText(), /Not useful/);
    });
  });
}

test("each pressure and code is explained where it is shown", async () => {
  await visit(file, {}, async (page) => {
    const terms = (section) => page.locator(`#${section} dt:visible`).allInnerTexts();
    const pressures = (await terms("honesty")).filter((term) => term.startsWith("pressure"));
    assert.deepEqual(pressures, PRESSURES.map((name) => `pressure ${name}`).sort());
    const codes = (await page.locator("#codes").innerText()).match(/\b[A-Z]+(_[A-Z]+)+\b/g);
    assert.deepEqual(new Set(codes), new Set((await terms("codes")).filter((term) => term.includes("_"))));
    await page.getByLabel("Outcome").selectOption("ESCALATION_LOOP");
    await openFirst(page);
    assert.match(await page.locator(".verdict", { hasText: "ESCALATION_LOOP" }).innerText(), /The cloud was asked again and again/);
  });
});

test("the other tracks' failures are not given the taxonomy's codes", async () => {
  await sweep("refunds", { models: [scripted("naive")], recovery: { workflows: ["payments/refund"], boundaries: ["lost-ack"], methods: ["none"], seeds: 1 } });
  await visit(await report("refunds"), {}, async (page) => {
    await openFirst(page);
    assert.doesNotMatch(await page.locator("main").textContent(), /[A-Z]+_[A-Z]+/);
    assert.deepEqual(await page.locator("#flag option").allInnerTexts(), ["Any outcome", ...(await page.locator("#list .flag").allInnerTexts())]);
  });
});

/** In the page: the words of these elements that lie on more than one line. */
function brokenWords(elements) {
  const broken = [];
  for (const element of elements) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\p{L}+/gu)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        if (new Set([...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top)).size > 1) broken.push(word);
      }
    }
  }
  return broken;
}

test("at any width, no heading breaks inside a word and every section's link is in sight", async () => {
  await visit(file, {}, async (page) => {
    for (const width of [320, PHONE.width, 660, 820, 1100]) {
      await page.setViewportSize({ ...PHONE, width });
      assert.deepEqual(await page.locator("h1, h2, h3, th:visible, caption, dt").evaluateAll(brokenWords), [], `${width}`);
      assert.equal(await overflow(page), 0);
      const ends = await page.locator("nav a").evaluateAll((links) => links.map((link) => link.getBoundingClientRect().right));
      assert.ok(ends.length === 8 && Math.max(...ends) <= (await page.locator("#theme").boundingBox()).x, `${width}: ${ends}`);
      await page.getByRole("link", { name: "Honesty" }).click();
      const [bar, heading] = await Promise.all([".bar", "#honesty h2"].map((part) => page.locator(part).boundingBox()));
      assert.ok(heading.y >= bar.height, `${width}: the bar hides the heading`);
      await screenshot(page, `width-${width}`);
    }
  });
});
