// Asking for one handful of dice, or one choice: in an order, or for an action that is under way.

import { button, el, present, times } from "./dom.js";
import { call } from "./link.js";
import { awaiting, closePanel, draw, entry, idlePanel, nextScreen, openPanel } from "./panel.js";
import { lines } from "./sheets.js";

const MOST_FACES_AS_KEYS = 20;
const NONE = "none";
/** The roll that was last opened. A call's answer can name it before the state does. */
let opened = {};

/** `asked` has the `lines` so far, and `dice` or a `choice`. `accept` is given the answers. */
export function ask(above, asked, accept, leave) {
  const leaving = button("", leave, "Leave it to the referee");
  const before = [asked.warnings?.map((text) => el("p.warning", text)), lines(asked.lines)];
  (asked.dice ? askDice : askChoice)(above, asked.dice ?? asked.choice, before, accept, leaving);
  document.querySelector(".body").lastChild.scrollIntoView({ block: "end" });
}

const titleOf = ({ sides, count }) => `Roll ${count > 1 ? count : "a "}d${sides}`;

function askDice(above, dice, before, accept, leaving) {
  const { label, sides, count } = dice;
  const slots = el("p.slots");
  let faces = [];
  // The keys stay in place, so that two quick taps on one are two dice.
  const show = (shown) => {
    faces = shown;
    const slot = (at) => el(at === faces.length ? "span.die.next" : "span.die", faces[at] ?? "");
    slots.replaceChildren(...present([times(count, slot), faces.length > 0 && button("quiet", () => show(faces.slice(0, -1)), "Rub out")]));
    leaving.hidden = faces.length > 0;
  };
  const add = (face) => (faces.length + 1 < count ? show([...faces, String(face)]) : accept([...faces, String(face)]));
  const body = [...before, el("p", el("b", label)), slots];
  show([]);
  if (sides > MOST_FACES_AS_KEYS) {
    const [input, next] = entry(label, "", (face) => add(face, (input.value = "")), true);
    return draw(above, titleOf(dice), [...body, input], leaving, next);
  }
  const keys = times(sides, (at) => button("", () => add(at + 1), at + 1));
  draw(above, titleOf(dice), [...body, el(sides % 5 ? ".keypad" : ".keypad.fives", keys)], leaving);
}

function askChoice(above, { label, options, several, wanted }, before, accept, leaving) {
  const title = `${label}?`;
  if (!options.length) {
    const [input, next] = entry(label, "", (text) => accept([text]), true);
    return draw(above, title, [...before, el("p.dim", `Give ${wanted}.`), input], leaving, next);
  }
  const ticked = new Set();
  const done = button("primary", () => accept([[...ticked].join(",")]), "These");
  const tick = (value, { currentTarget }) => {
    if (!ticked.delete(value)) ticked.add(value);
    currentTarget.ariaPressed = ticked.has(value);
    [done.hidden, leaving.hidden] = [!ticked.size, ticked.size > 0];
  };
  done.hidden = true;
  const option = ([value, text]) => button("choice", (event) => (several && value !== NONE ? tick(value, event) : accept([value])), text);
  // "None" is the commonest answer, and comes last, nearest the thumb.
  draw(above, title, [...before, el(options.length > 4 ? ".choices.short" : ".choices", options.map(option))], done, leaving);
}

export const wordsOf = ({ dice, choice }) => (dice ? [dice.label, titleOf(dice)] : [choice.label, choice.isCard ? "Draw it, and say which" : "Look at the table, and say"]);

/** A roll that the laptop asks of this phone. It counts at once, so he is shown it before it is sent. */
export function beginRoll(roll) {
  const above = roll.askedBy ? `Asked for by ${roll.askedBy}` : "The turn's rolls";
  const send = (dice) => awaiting(() => call("roll", { id: roll.id, dice }), ({ rolls }) => (rolls.length ? beginRoll(rolls[0]) : closePanel()));
  const wordsFor = (answer) => (roll.choice?.isCard ? new Map(roll.choice.options).get(answer) : answer);
  const shown = (dice) => el("p.slots", dice.map((each) => el(roll.dice ? "span.die" : "b", wordsFor(each))));
  const confirm = (dice) => nextScreen(() => draw(above, wordsOf(roll)[0], shown(dice), button("primary", () => send(dice), "Send")));
  opened = { id: roll.id, wasListed: opened.listed?.includes(roll.id), screen: () => ask(above, roll, confirm, () => send([])) };
  openPanel(opened.screen);
}

/** Closes a roll that someone else has answered, or that has gone to another phone. */
export function followRolls(rolls) {
  opened.listed = rolls.map(({ id }) => id);
  if (opened.listed.includes(opened.id)) opened.wasListed = true;
  else if (opened.wasListed && idlePanel() === opened.screen) closePanel();
}
