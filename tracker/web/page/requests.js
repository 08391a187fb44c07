// A request stays in the outbox until the laptop has settled it, and is sent again, with the same id, whenever the
// laptop does not know of it: after a lost call, or a restart. It names its game, so no other carries it out.

import { beginRoll, followRolls, wordsOf } from "./dice.js";
import { button, byId, el, kept, patch } from "./dom.js";
import { call } from "./link.js";
import { closePanel, draw, openPanel } from "./panel.js";

const RETRY_MS = 2000;
const DONE_SHOWN_MS = 10000;
const MOST_DISMISSED = 300;
const MOST_SEEN_IN_A_CALL = 40;
const MOST_READ_IN_A_ROW = 70;
const STATUSES = {
  sending: ["…", "Sending"],
  waiting: ["…", "Waiting for the referee"],
  held: ["!", "Held"],
  unfinished: ["…", "Accepted, with dice still to come"],
  unsaved: ["!", "Accepted, but the laptop cannot save it yet"],
  done: ["✓", "Done"],
  undone: ["←", "Done, and then undone by the referee"],
  declined: ["×", "Declined"],
};
const OPEN = ["sending", "waiting", "held", "unfinished", "unsaved"];

const outbox = kept("hitbox-outbox");
const dismissed = kept("hitbox-dismissed");
const inFlight = new Set();
const reported = new Set();
const texts = new Map();
/** Requests that were declined without entering the open game, whose state therefore does not list them. */
let turnedAway = [];
let state = {};

const drop = (id) => outbox.set(outbox.get().filter((each) => each.body.id !== id));

export function send(order, text) {
  const id = Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  outbox.set([...outbox.get(), { body: { ...order, id, game: state.game }, text, phone: state.me?.number }]);
  showRequests(state);
}

async function post(body) {
  inFlight.add(body.id);
  const failed = (error) => ({ status: error.isRefusal ? "declined" : "sending", reason: error.message });
  const { status, reason } = await call("ask", body).catch(failed);
  if (status === "declined") turnedAway.push({ id: body.id, status, reason, news: status });
  if (!OPEN.includes(status)) {
    drop(body.id);
    showRequests(state);
  }
  setTimeout(() => {
    inFlight.delete(body.id);
    showRequests(state);
  }, RETRY_MS);
}

const keyOf = ({ id, news }) => `${id} ${news ?? "done"}`;
const isDismissed = (request) => dismissed.get().includes(keyOf(request));
const textOf = ({ id, text }) => texts.get(id) ?? text;

/** Only the latest news of each request is kept, so an undo that comes a second time is shown again. */
function dismiss(...requests) {
  const isOutdated = (key) => requests.some(({ id, news }) => (news ? key.startsWith(id) : key.endsWith(" done")));
  dismissed.set([...dismissed.get().filter((key) => !isOutdated(key)).slice(-MOST_DISMISSED), ...requests.map(keyOf)]);
  showRequests(state);
}

/** The laptop sends news until it hears that it has been seen. */
function reportSeen(known) {
  const seen = known.filter((each) => each.news && isDismissed(each) && !reported.has(keyOf(each))).slice(0, MOST_SEEN_IN_A_CALL);
  for (const each of seen) reported.add(keyOf(each));
  if (seen.length) call("seen", { news: Object.fromEntries(seen.map(({ id, news }) => [id, news])) }).catch(() => reported.clear());
}

function withdraw(id) {
  // Out of the outbox first, or a restart could bring it back.
  drop(id);
  call("withdraw", { id }).catch(() => {});
}

export function showRequests(latest) {
  state = latest;
  const known = state.requests ?? [];
  const unsent = [];
  for (const { body, text, phone } of outbox.get()) {
    const found = known.find((each) => each.id === body.id);
    texts.set(body.id, text);
    const hasLeftTheSeat = body.game === state.game && phone !== state.me?.number;
    if (!body.game || hasLeftTheSeat || (found && !OPEN.includes(found.status))) {
      drop(body.id);
    } else if (!found) {
      // One at a time, because an order can rest on the one before.
      if (!unsent.length && !inFlight.has(body.id)) post(body);
      unsent.push({ id: body.id, text, status: "sending" });
    } else if (Boolean(body.held) !== (found.status === "held")) {
      body.held = !body.held;
      outbox.set(outbox.get());
    }
  }
  reportSeen(known);
  followRolls(state.rolls ?? []);
  turnedAway = turnedAway.filter(({ id }) => !known.some((each) => each.id === id));
  const all = [...turnedAway, ...known, ...unsent].filter((each) => STATUSES[each.status]);
  const news = all.filter((each) => each.news && !isDismissed(each));
  const isJustDone = (each) => each === all.at(-1) && each.status === "done" && !each.reason && !isDismissed(each);
  const others = all.filter((each) => OPEN.includes(each.status) || isJustDone(each)).reverse();
  const held = others.filter((each) => each.status === "held");
  patch(byId("requests"), [
    ...(state.rolls ?? []).map((each) => [each, () => rollRow(each)]),
    news.length > 0 && [news, () => newsRow(news)],
    ...[...held.reverse(), ...others.filter((each) => !held.includes(each))].map((each) => [each, () => openRow(each)]),
  ]);
}

const line = (classes, sign, heading, words, ...buttons) =>
  el(`.request.${classes}`, el("span.sign", { ariaHidden: "true" }, sign), el("p", el("b", heading), el("span", words)), buttons);

function row(request, ...buttons) {
  const { status, reason, news } = request;
  const [sign, words] = STATUSES[status];
  const said = status === "done" ? reason || words : reason ? `${words}: ${reason}` : words;
  return line(`${status}.${news ? "news" : ""}`, news && status === "done" ? "!" : sign, textOf(request), said, ...buttons);
}

const rollRow = (roll) => line("roll", "?", ...wordsOf(roll), button("primary", () => beginRoll(roll), roll.dice ? "Roll" : roll.choice.isCard ? "Draw" : "Answer"));

/** News stays until it is read, so it shares one row. */
function newsRow(news) {
  const readAll = () => {
    closePanel();
    dismiss(...news);
  };
  const list = () => draw("", "What became of your orders", news.map((each) => row(each)), button("primary", readAll, "OK"));
  const more = news.length > 1 ? `See all ${news.length}` : news[0].reason.length > MOST_READ_IN_A_ROW && "Read";
  return row(news.at(-1), more ? button("quiet", () => openPanel(list), more) : button("quiet", readAll, "OK"));
}

function openRow(request) {
  const { id, status } = request;
  if (status === "done") setTimeout(() => document.hidden || dismiss(request), DONE_SHOWN_MS);
  return row(
    request,
    status === "held" && button("quiet", () => call("release", { id }).catch(() => {}), "Go ahead"),
    ["waiting", "held"].includes(status) && button("quiet", () => withdraw(id), "Withdraw"),
    status === "done" && button("quiet", () => dismiss(request), "OK"),
  );
}
