// A request stays in the outbox until the laptop has settled it, and is sent again, with the same id, whenever the
// laptop does not know of it: after a lost call, or a restart. It names its game, so no other carries it out.

import { button, byId, el, kept, patch } from "./dom.js";
import { call } from "./link.js";

const RETRY_MS = 2000;
const DONE_SHOWN_MS = 10000;
const STATUSES = {
  sending: ["…", "Sending"],
  waiting: ["…", "Waiting for the referee"],
  unfinished: ["…", "Accepted: the referee is finishing it"],
  unsaved: ["!", "Accepted, but the laptop cannot save it yet"],
  done: ["✓", "Done"],
  undone: ["↶", "Done, and then undone by the referee"],
  declined: ["✕", "Declined"],
};
const OPEN = ["sending", "waiting", "unfinished", "unsaved"];

const outbox = kept("hitbox-outbox");
const dismissed = kept("hitbox-dismissed");
const inFlight = new Set();
const texts = new Map();
/** Requests that were declined without entering the open game, whose state therefore does not list them. */
const turnedAway = [];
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
  if (status === "declined") turnedAway.push({ id: body.id, status, reason });
  if (!OPEN.includes(status)) {
    drop(body.id);
    showRequests(state);
  }
  setTimeout(() => {
    inFlight.delete(body.id);
    showRequests(state);
  }, RETRY_MS);
}

function dismiss(news) {
  dismissed.set([...dismissed.get().slice(-50), news]);
  showRequests(state);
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
      unsent.push({ id: body.id, text, status: "sending" });
      if (!inFlight.has(body.id)) post(body);
    }
  }
  const unlisted = turnedAway.filter(({ id }) => !known.some((each) => each.id === id));
  const all = [...unlisted, ...known, ...unsent].filter((each) => STATUSES[each.status]);
  const isNews = (each) => each === all.at(-1) || each.status === "declined";
  const shown = all.filter((each) => OPEN.includes(each.status) || (isNews(each) && !dismissed.get().includes(`${each.id} ${each.status}`)));
  // Refusals stay until they are read, so they take turns in one row.
  const behind = shown.filter((each) => each.status === "declined").slice(0, -1);
  const rows = shown.filter((each) => !behind.includes(each)).reverse();
  const more = (each) => (each.status === "declined" ? behind.length : 0);
  patch(byId("requests"), rows.map((each) => [[each, more(each)], () => row(each, more(each))]));
}

function row({ id, text, status, reason }, more) {
  const [sign, words] = STATUSES[status];
  if (status === "done") setTimeout(() => document.hidden || dismiss(`${id} done`), DONE_SHOWN_MS);
  return el(
    `.request.${status}`,
    el("span.sign", { ariaHidden: "true" }, sign),
    el("p", el("b", texts.get(id) ?? text), el("span", reason ? `${words}: ${reason}` : words)),
    status === "waiting" && button("quiet", () => withdraw(id), "Withdraw"),
    !OPEN.includes(status) && button("quiet", () => dismiss(`${id} ${status}`), "OK", more > 0 && el("small", `${more} more`)),
  );
}
