// The table on a large screen, to be read across a room. Nobody scrolls it, so what does not fit is shown in turns.

import { byId, el, present } from "./dom.js";
import { classesOf, damage, lines, signOf } from "./sheets.js";

const PAGE_MS = 8000;
/** The tiles grow by the first of these that keeps them on one page. They never shrink below 1. */
const ZOOMS = [2, 1.7, 1.45, 1.2, 1];
/** A heading or a tile takes one column, and a tile with a name takes two. */
const COLUMN_EMS = 7.2;
/** No piece of text is longer than its pane can show at once. */
const MOST_LETTERS = { stands: 40, trouble: 140, line: 180 };
/** So many dice stay on one line. */
const HANDFUL = 6;
let shown, timer;
let tick = 0;

const piecesOf = (text, most) => text.match(new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];
const troubleOf = ({ out, trouble, hits, boxes }) => !out && (trouble || (boxes > 0 && hits * 2 >= boxes && "Half its boxes gone, or more"));

function tile(aircraft, who, isWide) {
  const { number, height, hits, boxes, out, score, fate } = aircraft;
  const toned = troubleOf(aircraft) && aircraft.tone !== "bad" ? { ...aircraft, tone: "warn" } : aircraft;
  return el(
    `.plate.${classesOf(toned)}`,
    el("p.top", el("b.stand", number), el("b.sign", signOf(toned)), el("span.height", out ? "" : height)),
    (who || score !== null) && el("p.named", el("span", who), score !== null && el("b.score", score, el("small", " pts"))),
    out ? el("p.fate", isWide ? fate : fate.match(/[^ ,]*/)[0]) : boxes > 0 && el("p.hits", damage(hits, boxes)),
  );
}

/** A group is cut into rows of at most `across` tiles, each with its heading, so that a page can end after any. */
function rowsOf([heading, members], across, hasNames) {
  const isOneType = members.every((each) => each.label === members[0].label);
  const title = () => el("h2", heading, isOneType && members[0].label !== heading && el("small", members[0].label));
  const who = ({ name, label }) => (hasNames && name) || (!(heading && isOneType) && label);
  const isIdle = members.every((each) => each.out && each.fate === members[0].fate && each.score === null);
  const size = isIdle ? across * 2 : across;
  return Array.from({ length: Math.ceil(members.length / size) }, (_, at) => {
    const row = members.slice(at * size, (at + 1) * size);
    const idle = () => el(`.plate.idle.${classesOf(row[0])}`, el("b.stand", row.map((each) => each.number).join(" ")), el("p.fate", row[0].fate));
    return el(".row", heading && title(), isIdle ? idle() : row.map((each) => tile(each, who(each), hasNames)));
  });
}

const fits = (pane) => pane.scrollHeight <= pane.clientHeight;

/** Names are left out before the table is paged, unless the pilots score by name. */
function drawTiles(pane, table) {
  const all = table.flatMap(([, members]) => members);
  const namings = all.some((each) => each.score !== null) ? [true] : all.some((each) => each.name) ? [true, false] : [false];
  for (const hasNames of namings) {
    for (const zoom of ZOOMS) {
      pane.style.fontSize = `${zoom}em`;
      const columns = Math.max(3, Math.floor(pane.clientWidth / parseFloat(getComputedStyle(pane).fontSize) / COLUMN_EMS));
      const [column, span] = [Math.floor(pane.clientWidth / columns), hasNames ? 2 : 1];
      pane.style.setProperty("--column", `${column}px`);
      pane.style.setProperty("--span", span);
      const rows = table.flatMap((group) => rowsOf(group, Math.floor((columns - Boolean(group[0])) / span), hasNames));
      pane.replaceChildren(...(rows.length ? rows : [el("p.dim", "No aircraft yet.")]));
      if (fits(pane)) return;
    }
  }
}

/** The worst first. Aircraft with the same trouble share an entry. */
function troubles(table) {
  const alike = new Map();
  const rank = ({ tone, trouble }) => (tone === "bad" ? 0 : trouble ? 1 : 2);
  for (const each of table.flatMap(([, members]) => members.filter(troubleOf)).sort((a, b) => rank(a) - rank(b))) {
    alike.set(troubleOf(each), [...(alike.get(troubleOf(each)) ?? []), each]);
  }
  const entries = [...alike].flatMap(([text, sharers]) =>
    piecesOf(sharers.map((each) => each.number).join(" "), MOST_LETTERS.stands).flatMap((stands) =>
      piecesOf(text, MOST_LETTERS.trouble).map((piece) => el(`p.trouble.${sharers[0].tone}`, el("b.stand", stands), " ", piece)),
    ),
  );
  return entries.length ? entries : [el("p.dim", "Nobody")];
}

/** Whose it is and the dice stay in view. The words are in the latest lines too, so they give way. */
function drawLastRoll(pane, log) {
  const roll = log.flatMap((action) => [...action.lines].reverse()).find((line) => line.faces);
  if (!roll) return pane.replaceChildren(el("p.dim", "None lately"));
  const { number, lead = "", purpose, faces, total, text = "" } = roll;
  const gist = text.split(" → ")[0];
  for (const [before, after] of [[lead + purpose, text], [purpose, text], [purpose, gist], [purpose], []]) {
    const dice = el("p.dice", faces.map((face) => el("span.die", face)));
    const parts = [number && el("b.stand", number), before && el("p", before), faces.length > HANDFUL ? [...dice.children] : dice];
    pane.replaceChildren(...present([parts, total && el("p", total), after && el("p", after)]));
    if (fits(pane)) return;
  }
}

function latest([action]) {
  const split = (line) => {
    const [first, ...rest] = piecesOf(line.text ?? "", MOST_LETTERS.line);
    return [{ ...line, text: first }, ...rest.map((text) => ({ depth: line.depth, kind: line.kind, text }))];
  };
  return action ? [...lines(action.lines.flatMap(split)).children] : [el("li.dim", "Nothing has happened yet.")];
}

/** Shows one page of a pane's children: the next, at each tick since `since`. */
function showPage(pane, since = 0) {
  const [children, pages] = [[...pane.children], [[]]];
  for (const child of children) child.hidden = true;
  for (const child of children) {
    child.hidden = false;
    if (!fits(pane) && pages.at(-1).length) {
      for (const earlier of pages.at(-1)) earlier.hidden = true;
      pages.push([]);
    }
    pages.at(-1).push(child);
  }
  const at = (tick - since) % pages.length;
  for (const child of children) child.hidden = !pages[at].includes(child);
  pane.parentNode.querySelector(".page").textContent = pages.length > 1 ? `page ${at + 1} of ${pages.length}` : "";
}

function showPages() {
  for (const id of ["plates", "troubles"]) showPage(byId(id));
  for (const id of ["last-roll", "latest"]) showPage(byId(id), shown.since);
}

/** With no state, it is put away. */
export function drawProjector(state) {
  if (!state) return void (timer = clearInterval(timer));
  timer ??= setInterval(() => showPages(tick++), PAGE_MS);
  const action = JSON.stringify(state.log[0]);
  if (!shown || shown.action !== action) shown = { action, since: tick };
  byId("troubles").replaceChildren(...troubles(state.table));
  drawLastRoll(byId("last-roll"), state.log);
  byId("latest").replaceChildren(...latest(state.log));
  drawTiles(byId("plates"), state.table);
  showPages();
}
