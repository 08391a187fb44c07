// The panel that rises over the page. Each of its screens has an entry in the history, so Back steps back through them.
// It is no modal dialog, because Android's Back would close one of those whole.

import { button, byId, el, present } from "./dom.js";

/** A browser keeps about 50, and leaving the panel has to go back past them all. */
const MOST_ENTRIES = 30;
const dialog = byId("order");
const problem = el("p.problem", { role: "alert" });
let screens = [];
let entries = history.state?.depth ?? 0;
let isUnwinding = false;
let awaited = null;

function followInHistory() {
  if (isUnwinding) return;
  const wanted = Math.min(screens.length, MOST_ENTRIES);
  while (entries < wanted) history.pushState({ depth: ++entries }, "");
  isUnwinding = entries > wanted;
  if (isUnwinding) history.go(wanted - entries);
}

function setScreens(kept) {
  [screens, awaited] = [kept, null];
  for (const part of document.querySelectorAll("#top, main, footer")) part.inert = screens.length > 0;
  dialog.open = screens.length > 0;
  screens.at(-1)?.();
  followInHistory();
}

/** A screen is a function that calls `draw`. */
export const openPanel = (screen) => setScreens([screen]);
export const nextScreen = (screen) => setScreens([...screens, screen]);
export const closePanel = () => setScreens([]);
const back = (count = 1) => setScreens(screens.slice(0, -count));
/** The first screen of a panel that has no call on its way. */
export const idlePanel = () => !awaited && screens[0];

/** Makes one call at a time, and forgets its answer if he has stepped back meanwhile. */
export async function awaiting(makeCall, then) {
  if (awaited) return;
  const [mine, body] = [(awaited = makeCall()), dialog.querySelector(".body")];
  body.inert = true;
  try {
    const answer = await mine;
    if (awaited === mine) then(answer);
  } catch (error) {
    if (awaited === mine) problem.textContent = error.message;
  }
  body.inert = false;
  if (awaited === mine) awaited = null;
}

export function draw(above, title, body, ...actions) {
  problem.textContent = "";
  dialog.replaceChildren(
    el(
      ".panel",
      { tabIndex: -1 },
      el("header", above && el("small", above), el("h2", { id: "order-title" }, title)),
      el(".body", body),
      problem,
      el(".actions", button("", () => back(), screens.length > 1 ? "Back" : "Close"), present(actions)),
    ),
  );
  (dialog.querySelector("input") ?? dialog.firstChild).focus();
}

/** A field to type in, and the button that takes what is typed. */
export function entry(label, value, accept, isNumber) {
  const input = el("input", { ariaLabel: label, value, maxLength: 12, autocomplete: "off", spellcheck: false });
  if (isNumber) input.inputMode = "decimal";
  const submit = () => input.value.trim() && accept(input.value.trim());
  input.onkeydown = (event) => event.key === "Enter" && submit();
  return [input, button("primary", submit, "Next")];
}

addEventListener("popstate", ({ state }) => {
  const [steps, wasOurs] = [entries - (state?.depth ?? 0), isUnwinding];
  [entries, isUnwinding] = [entries - steps, false];
  if (steps > 0 && !wasOurs) back(steps);
  else followInHistory();
});
addEventListener("keydown", ({ key }) => key === "Escape" && back());
// A tap beside the panel closes it, unless that would lose a form or some dice.
addEventListener("click", ({ target }) => target.matches("html, body") && !dialog.querySelector("select, .die") && closePanel());
history.scrollRestoration = "manual";
followInHistory();
