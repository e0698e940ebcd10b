// Draws a trial's timelines. A line is `[label, pieces, marks, step]`, and every second piece is false words.

const MAX_ALIGNED_CELLS = 1_000_000;
const MAX_JUMPS = 8;

/** A mark that points at a step without finding it at fault. */
const isSuggestion = (mark) => /^(CANDIDATE|LABELLED)/.test(mark);

/** What must be equal for two lines to stand level. Replies differ in their words, and so do the answers to one call. */
function identities(lines) {
  let call = "";
  return lines.map(([label, pieces]) => {
    if (label === "call") call = pieces.join("");
    if (["result", "error"].includes(label)) return `answer ${call}`;
    return ["call", "effect"].includes(label) ? label + pieces.join("") : label;
  });
}

/** Rows of one line from each column. Equal lines stand level, so that what the fault added stands alone. */
function align([left, right]) {
  if (!right) return left.map((line) => [line]);
  const zip = (a, b) => Array.from({ length: Math.max(a.length, b.length) }, (_, row) => [a[row], b[row]]);
  if (left.length * right.length > MAX_ALIGNED_CELLS) return zip(left, right);
  const [a, b] = [left, right].map(identities);
  // The longest common subsequence of each two tails.
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const rows = [];
  let [i, j, fromLeft, fromRight] = [0, 0, 0, 0];
  while (i < a.length && j < b.length) {
    if (a[i] === b[j]) {
      rows.push(...zip(left.slice(fromLeft, i), right.slice(fromRight, j)), [left[i++], right[j++]]);
      [fromLeft, fromRight] = [i, j];
    } else if (common[i + 1][j] > common[i][j + 1]) i++;
    else j++;
  }
  return rows.concat(zip(left.slice(fromLeft), right.slice(fromRight)));
}

function drawLine([label, pieces, marks, step]) {
  const words = pieces.map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece));
  const badges = pieces.length > 1 ? [...marks, "FALSE WORDS"] : marks;
  const badge = (mark) => element("span", { className: isSuggestion(mark) ? "mark suggested" : "mark" }, mark);
  const text = element("span", { className: "text" }, step && element("span", { className: "step" }, `step ${step} `), ...words, ...badges.map(badge));
  const entry = element("div", { className: "entry" }, element("span", { className: "label" }, label === "gap" ? "⋮" : label), text);
  const befell = label === label.toUpperCase();
  entry.dataset.label = label;
  entry.classList.toggle("befell", befell);
  if (badges.length) entry.classList.add(badges.every(isSuggestion) ? "suggested" : "marked");
  const jump = badges.find((mark) => !mark.startsWith("CANDIDATE")) ?? (befell && label);
  if (jump) entry.dataset.jump = jump;
  return entry;
}

function drawVerdicts(column) {
  const meaning = (flag) => flagNamed(flag).meaning && `${flagNamed(flag).meaning} `;
  const verdict = ([flag, evidence]) => element("p", { className: "verdict" }, flagChip(flag), " ", meaning(flag), element("bdi", {}, evidence));
  return element("div", {}, ...column.verdicts.map(verdict));
}

function drawTable(columns) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const part = (title, rows) => {
    const body = element("tbody", {}, row("th", columns.map(() => title)));
    for (const cells of rows) body.append(row("td", cells));
    return rows.length > 0 && body;
  };
  const lines = (name) => align(columns.map((column) => column[name])).map((cells) => cells.map((line) => line && drawLine(line)));
  const heading = (column) => element("th", { scope: "col" }, columns.length > 1 ? `${column.role} trial` : "trial", element("small", {}, column.source_id ?? column.id.slice(0, 12)));
  const head = element("thead", {}, element("tr", {}, ...columns.map(heading)));
  return element("table", { className: "timeline" }, head, part("Verdict", [columns.map(drawVerdicts)]), part("Steps", lines("steps")), part("End state", lines("state")));
}

/** On a narrow screen, chooses which of a pair is shown. */
function drawSides(columns, table) {
  table.dataset.side = 1;
  const side = (column, index) => {
    const choice = element("input", { type: "radio", name: "side", checked: index === 1, onchange: () => (table.dataset.side = index) });
    return element("label", {}, choice, element("span", {}, column.role));
  };
  return element("fieldset", { className: "switch sides", ariaLabel: "Trial" }, ...columns.map(side));
}

function goTo(entry) {
  // On a narrow screen, its side may be the hidden one.
  byId("trial-body").querySelectorAll(".sides input")[entry.closest("td").cellIndex]?.click();
  entry.tabIndex = -1;
  entry.focus({ preventScroll: true });
  entry.scrollIntoView({ block: "center" });
}

function drawJumps(table) {
  const firsts = new Map();
  for (const entry of table.querySelectorAll("td:last-child [data-jump]")) {
    if (!firsts.has(entry.dataset.jump)) firsts.set(entry.dataset.jump, entry);
  }
  const jump = ([name, entry]) => element("button", { type: "button", onclick: () => goTo(entry) }, name);
  return firsts.size > 0 && element("p", { className: "jumps" }, "Go to", ...[...firsts].slice(0, MAX_JUMPS).map(jump));
}

function drawTrial([listing, { about, diagnosis, columns }]) {
  const { model, case: name, ...levels } = listing.levels;
  byId("trial-title").replaceChildren(element("span", {}, element("bdi", {}, name), " · ", element("bdi", {}, model), " ", scriptedTag(listing)));
  const level = ([dimension, value], index) => element("span", {}, index > 0 && " · ", `${dimension}\u00a0`, element("bdi", {}, value));
  byId("trial-levels").replaceChildren(...Object.entries(levels).map(level));
  const table = drawTable(columns);
  const notes = about.map(([heading, text]) => element("p", { className: "asked" }, element("strong", {}, `${heading}: `), text));
  const sides = columns.length > 1 && drawSides(columns, table);
  byId("trial-body").replaceChildren(element("div", {}, ...notes, diagnosis && drawDiagnosis(diagnosis, table), drawJumps(table), sides, table));
}

