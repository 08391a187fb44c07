// Asking for a seat, waiting for it, and giving it up.

import { button, el } from "./dom.js";
import { call, connect } from "./link.js";

const SEAT_KINDS = { player: "Players", aircraft: "Aircraft", side: "Sides", group: "Groups" };
const NO_COOKIE = "This browser keeps no cookie, so it cannot hold a seat: open the link in Safari, Chrome or Firefox, with cookies allowed.";
let isBusy = false;
/** Why the last tap came to nothing, and the standing that he had then. It is not said once that has changed. */
let problem = {};

/** It changes whenever there is news of his seat. */
export const standingOf = ({ me, asking, emptySeat, turnedAway }) => JSON.stringify([me?.number, asking?.number, emptySeat, turnedAway]);

/** The cookie comes first, by itself. A join whose answer was lost then leaves no phone that nobody holds. */
async function join(seat) {
  const hasCookie = async () => (await call("hello")).hasCookie;
  if (!(await hasCookie()) && !(await hasCookie())) throw new Error(NO_COOKIE);
  // The stream is opened again, so that it carries the cookie.
  connect();
  await call("join", { seat });
}

/** The [data, build] part that says where he stands: under his aircraft if he has any, or else by itself. */
export function joining(state, redraw, watch) {
  const { me, asking, emptySeat, turnedAway, seats = [], taken = [] } = state;
  if (problem.standing !== standingOf(state)) problem = {};
  const attempt = (work, unchanged) => async () => {
    if (isBusy) return;
    [isBusy, problem] = [true, {}];
    redraw();
    await work().catch(({ message }) => (problem = { text: `${message} ${unchanged}`.trim(), standing: standingOf(state) }));
    isBusy = false;
    redraw();
  };
  const leave = (unchanged) => attempt(() => call("leave"), unchanged);
  const reason = el("p.problem", { role: "alert" }, problem.text || emptySeat || turnedAway);

  const seated = () =>
    el(
      "div",
      reason,
      el(
        "p.seat",
        `Phone ${me.number}${me.trusted ? ", trusted: your requests need no referee" : ""}`,
        button("quiet", () => confirm("Give up this seat?") && leave("You still have the seat.")(), "Give up the seat"),
      ),
    );
  const waiting = () =>
    el(
      ".card.asking",
      el("small", "You are phone"),
      el("b.huge", asking.number),
      el("p", "Waiting for the referee to seat you as ", el("b", asking.name), "."),
      reason,
      button("", leave("You are still asking."), "Choose again"),
    );
  const choice = ([key, name, stands]) =>
    button("choice", attempt(() => join(key), ""), name, el("small", taken.includes(key) ? `${stands} · taken` : stands));
  const kind = ([name, heading]) => {
    const listed = seats.filter(([key]) => key.startsWith(`${name}:`));
    return listed.length > 0 && [el("h4", heading), el(".choices.short", { inert: isBusy }, listed.map(choice))];
  };
  const picker = () =>
    el(
      ".picker",
      el("h2", isBusy ? "Asking…" : me ? "You have no aircraft here" : "Who are you?"),
      reason,
      seats.length ? Object.entries(SEAT_KINDS).map(kind) : el("p.dim", "The referee has not added any aircraft yet."),
      button("watch", watch, "Just watch"),
    );
  const build = asking ? waiting : me && !emptySeat ? seated : picker;
  return [[me, asking, seats, taken, emptySeat, reason.textContent, isBusy], build];
}

/** A call that failed for want of a connection is old news once the connection is back. */
export const forgetProblem = () => (problem = {});
