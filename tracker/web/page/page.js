// The page: it is drawn from the whole state, each time that the laptop sends one.

import { button, byId, el, patch } from "./dom.js";
import { call, connect, follow } from "./link.js";
import { beginOrder } from "./orders.js";
import { closePanel } from "./panel.js";
import { showRequests } from "./requests.js";
import { roster } from "./roster.js";
import { logged, sheet, tile } from "./sheets.js";

const SEAT_KINDS = { player: "Players", aircraft: "Aircraft", side: "Sides", group: "Groups" };
const LATEST_LINES = 4;
const SMALLEST_TYPE = 9;
const TILE_EMS = { plain: 9.4, scored: 15 };
const IDLE_COLUMNS = 2;
const wide = matchMedia("(min-width: 900px) and (min-height: 500px)");
const scrolled = {};
let state, tab;
let problem = "";

function draw(latest = state) {
  if (latest.me && (!state?.me || latest.emptySeat !== state.emptySeat)) {
    tab = "mine";
    scrollTo(0, 0);
  }
  if (!latest.me || latest.emptySeat || latest.game !== state?.game) closePanel();
  state = latest;
  const tabs = tabsNow();
  if (!tabs[tab]) tab = wide.matches && !state.me ? "table" : Object.keys(tabs)[0];
  document.title = `${state.title} · Hitbox`;
  document.body.dataset.tab = tab;
  const { title, turn, turns, score, headline, reminder, verdict, outlook, notice } = state;
  patch(byId("banner"), [[[title, turn, turns, score, headline, reminder, verdict, outlook, notice], banner]]);
  const tabButton = (name, label) => Object.assign(button("", () => choose(name), label), { ariaPressed: String(name === tab) });
  patch(byId("tabs"), Object.entries(tabs).map(([name, label]) => [[label, name === tab], () => tabButton(name, label)]));
  patch(byId("mine"), state.me && !state.emptySeat ? seated() : unseated());
  patch(byId("table"), state.table.length ? state.table.map((each) => [each, () => group(...each)]) : [empty("No aircraft yet.")]);
  patch(byId("log"), state.log.length ? state.log.map((each) => [each, () => logged(each)]) : [empty("Nothing has happened yet.")]);
  showRequests(state);
  fillTheScreen();
}

const empty = (text) => [text, () => el("p.empty", text)];

function tabsNow() {
  const tabs = {};
  if (state.me) tabs.mine = state.me.name;
  else if (state.seats || state.asking) tabs.mine = "Join";
  tabs.table = "Table";
  if (!wide.matches) tabs.log = "Log";
  return tabs;
}

function choose(name) {
  scrolled[tab] = name === tab ? 0 : scrollY;
  tab = name;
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
    el("div", el("h1", title), score ? scoreboard(...score) : el("p.headline", parts), below && el("p.reminder", below)),
  );
}

function scoreboard(sides, players) {
  const entry = ([name, points]) => el("span", `${name} `, el("b", points));
  return [el("p.points.sides", sides.map(entry)), el("p.points", players.map(entry))];
}

function group(heading, tiles) {
  const isIdle = tiles.every((each) => each.out && each.said === tiles[0].said && each.score === null);
  const body = isIdle ? el("p.idle", el("b", tiles.map((each) => each.number).join(" ")), ` ${tiles[0].said}`) : el(".tiles", tiles.map(tile));
  const element = el(".group", heading && el("h2", heading), body);
  element.dataset.tiles = isIdle ? IDLE_COLUMNS : tiles.length;
  return element;
}

async function changeSeat(name, body) {
  problem = "";
  // The stream is opened again, so that it carries the phone's new token.
  await call(name, body).then(connect, (error) => (problem = error.message));
  draw();
}

function unseated() {
  const { asking, seats = [], taken = [] } = state;
  const reason = problem || state.emptySeat || state.turnedAway;
  if (asking) {
    const card = () =>
      el(
        ".card.asking",
        el("small", "You are phone"),
        el("b.huge", asking.number),
        el("p", "Waiting for the referee to seat you as ", el("b", asking.name), "."),
        button("", () => changeSeat("leave"), "Choose again"),
      );
    return [[asking, card]];
  }
  const choice = ([key, name, stands]) =>
    button("choice", () => changeSeat("join", { seat: key }), name, el("small", taken.includes(key) ? `${stands} · taken` : stands));
  const kind = ([name, heading]) => {
    const listed = seats.filter(([key]) => key.startsWith(`${name}:`));
    return listed.length > 0 && [el("h4", heading), el(".choices.short", listed.map(choice))];
  };
  const picker = () =>
    el(
      ".picker",
      el("h2", "Who are you?"),
      el("p.problem", reason),
      seats.length ? Object.entries(SEAT_KINDS).map(kind) : el("p.dim", "The referee has not added any aircraft yet."),
      button("watch", () => choose("table"), "Just watch"),
    );
  return [[[seats, taken, reason], picker]];
}

function seated() {
  const { me, forms, log, sheets } = state;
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
  const leave = () => confirm("Give up this seat?") && changeSeat("leave");
  const standing = `Phone ${me.number}${me.trusted ? ", trusted: your requests need no referee" : ""}`;
  return [
    ...forms.map((each) => [each, () => form(each)]),
    ...(isListed ? roster(flying, state.together, drawn, () => draw()) : []),
    news && [[news, isFresh], () => el(".card.news", el("h4", isFresh ? "Just happened" : "Earlier"), logged(news))],
    ...[...(isListed ? [] : flying), ...together(sheets.filter((each) => each.out))].map(drawn),
    [me, () => el("p.seat", standing, button("quiet", leave, "Give up the seat"))],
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

/** Nobody scrolls a projector, so the table is drawn at the largest size at which all of it fits. */
function fillTheScreen() {
  const table = byId("table");
  table.style.fontSize = "";
  if (!wide.matches || tab !== "table") return;
  for (let size = innerHeight / 20; size > SMALLEST_TYPE; size *= 0.95) {
    table.style.fontSize = `${size}px`;
    setColumns(table, table.clientWidth / size);
    if (table.scrollHeight <= table.clientHeight) return;
  }
}

/** Every tile is one column wide, and the largest group fills its rows. */
function setColumns(table, ems) {
  const groups = [...table.querySelectorAll(".group")];
  const counts = groups.map((each) => Number(each.dataset.tiles));
  const largest = Math.max(1, ...counts);
  const fitting = Math.floor(ems / TILE_EMS[table.querySelector(".score") ? "scored" : "plain"]);
  const most = Math.max(1, Math.min(fitting, counts.reduce((sum, count) => sum + count, 0)));
  const columns = largest > most ? Math.ceil(largest / Math.ceil(largest / most)) : most - (most % largest);
  table.style.setProperty("--columns", columns);
  groups.forEach((each, at) => each.style.setProperty("--span", Math.min(counts[at], columns)));
}

function markStale(reason, isBrief) {
  document.body.classList.toggle("stale", Boolean(reason) && !isBrief);
  Object.assign(byId("stale"), { hidden: !reason, textContent: reason });
}

addEventListener("resize", () => state && draw());
follow(draw, markStale);
