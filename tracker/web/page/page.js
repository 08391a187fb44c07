// The page: it is drawn from the whole state, each time that the laptop sends one.

import { button, byId, el, kept, patch } from "./dom.js";
import { forgetProblem, joining, standingOf } from "./joining.js";
import { follow } from "./link.js";
import { beginOrder } from "./orders.js";
import { closePanel } from "./panel.js";
import { drawProjector } from "./projector.js";
import { showRequests } from "./requests.js";
import { roster } from "./roster.js";
import { careers, logged, sheet, tile } from "./sheets.js";

const LATEST_LINES = 4;
const wide = matchMedia("(min-width: 900px) and (min-height: 500px)");
const scrolled = {};
/** The tab that he chose, and his standing then. It outlasts a reload, and gives way to any news of his seat. */
const chosen = kept("hitbox-tab", "sessionStorage");
let state, tab;

function tabFor(latest) {
  const [wanted, standing] = chosen.get();
  if (standing === standingOf(latest)) return wanted;
  chosen.set([]);
  if (!state) return wide.matches && !(latest.me || latest.asking || latest.turnedAway) ? "table" : "mine";
  if (standingOf(latest) === standingOf(state)) return tab;
  scrollTo(0, 0);
  return "mine";
}

function draw(latest = state) {
  tab = tabFor(latest);
  const isFormOver = state?.forms?.length > 0 && !latest.forms?.length;
  if (!latest.me || latest.emptySeat || latest.game !== state?.game || isFormOver) closePanel();
  state = latest;
  const tabs = tabsNow();
  if (!tabs[tab]) tab = "table";
  document.title = `${state.title} · Hitbox`;
  document.body.dataset.tab = tab;
  const { title, turn, turns, score, headline, reminder, verdict, outlook, notice } = state;
  patch(byId("banner"), [[[title, turn, turns, score, headline, reminder, verdict, outlook, notice], banner]]);
  const tabButton = (name, label) => Object.assign(button("", () => choose(name), label), { ariaPressed: String(name === tab) });
  patch(byId("tabs"), Object.entries(tabs).map(([name, label]) => [[label, name === tab], () => tabButton(name, label)]));
  const seat = joining(state, () => draw(), () => choose("table"));
  patch(byId("mine"), state.me && !state.emptySeat ? [...seated(), seat] : [seat]);
  const groups = state.table.map((each) => [each, () => group(...each)]);
  patch(byId("table"), wide.matches ? [] : groups.length ? groups : [empty("No aircraft yet.")]);
  patch(byId("log"), state.log.length ? state.log.map((each) => [each, () => logged(each)]) : [empty("Nothing has happened yet.")]);
  showRequests(state);
  drawProjector(wide.matches && tab === "table" && state);
}

const empty = (text) => [text, () => el("p.empty", text)];

function tabsNow() {
  const tabs = {};
  if (state.me) tabs.mine = state.me.name;
  else if (state.seats || state.asking) tabs.mine = "Join";
  return { ...tabs, table: "Table", log: "Log" };
}

function choose(name) {
  scrolled[tab] = name === tab ? 0 : scrollY;
  chosen.set([name, standingOf(state)]);
  draw();
  scrollTo(0, scrolled[tab] ?? 0);
}

function banner() {
  const { title, turn, turns, score, headline, reminder, verdict, outlook, notice } = state;
  const below = notice || (verdict ? `★ ${verdict}` : [reminder, outlook].filter(Boolean).join(" · "));
  const parts = headline.split(" · ").map((part) => el("span", part));
  return el(
    ".banner",
    el("p.turn", el("small", "Turn"), el("b", turn || "–"), turns > 0 && el("small", `of ${turns}`)),
    el("div", el("h1", title), score ? scoreboard(...score) : el("p.headline", parts), below && el(verdict ? "p.reminder.verdict" : "p.reminder", below)),
  );
}

function scoreboard(sides, players) {
  const entry = ([name, points]) => el("span", `${name} `, el("b", points));
  return [el("p.points.sides", sides.map(entry)), el("p.points", players.map(entry))];
}

function group(heading, tiles) {
  const isIdle = tiles.every((each) => each.out && each.said === tiles[0].said && each.score === null);
  const body = isIdle ? el("p.idle", el("b", tiles.map((each) => each.number).join(" ")), ` ${tiles[0].said}`) : el(".tiles", tiles.map(tile));
  return el(".group", heading && el("h2", heading), body);
}

function seated() {
  const { forms, log, sheets } = state;
  const flying = sheets.filter((each) => !each.out);
  const order = (stands, path) => () => beginOrder(stands, path);
  const form = ([key, title, isFilled]) =>
    el(
      ".card.form",
      el("p", el("b", title), el("small", isFilled ? "✓ Sealed" : "Secret, and still to fill in")),
      button(isFilled ? "" : "primary", order([], [key]), isFilled ? "Change" : "Fill in"),
    );
  const concerns = (action, numbers) => action.stands.some((number) => numbers.includes(number));
  const news = sheets.length > 1 && log.find((action) => concerns(action, sheets.map((each) => each.number)));
  const isFresh = news && (news.lines.at(-1).turn ?? 0) === state.turn;
  const latestOf = ({ number }) => {
    const found = log.find((action) => concerns(action, [number]));
    if (!found || found === news) return [];
    return sheets.length > 1 ? found.lines.filter((line) => line.number === number).slice(-LATEST_LINES) : found.lines;
  };
  const drawn = (each) => [[each, latestOf(each)], () => sheet(each, latestOf(each), order([each.number], []))];
  const isListed = flying.length > 1;
  return [
    ...forms.map((each) => [each, () => form(each)]),
    ...(isListed ? roster(flying, state.together, drawn, () => draw()) : []),
    news && [[news, isFresh], () => el(".card.news", el("h4", isFresh ? "Just happened" : "Earlier"), logged(news))],
    ...[...(isListed ? [] : flying), ...together(sheets.filter((each) => each.out))].map(drawn),
    state.careers.length > 0 && [state.careers, () => careers(state.careers)],
  ];
}

/** Aircraft that are off the table, and differ in nothing that is shown of them, share a sheet. */
function together(sheets) {
  const alike = new Map();
  for (const each of sheets) {
    const key = JSON.stringify([each.label, each.group, each.troubles, each.facts, each.lost && each.number]);
    const first = alike.get(key);
    alike.set(key, first ? { ...first, name: "", number: `${first.number} ${each.number}` } : each);
  }
  return [...alike.values()];
}

function markStale(reason, isBrief) {
  if (!reason && !byId("stale").hidden) forgetProblem();
  document.body.classList.toggle("stale", Boolean(reason) && !isBrief);
  Object.assign(byId("stale"), { hidden: !reason, textContent: reason });
  // The bar takes some of a projector's room.
  if (reason && state) draw();
}

addEventListener("resize", () => state && draw());
if (!document.body.classList.contains("too-old")) follow(draw, markStale);
