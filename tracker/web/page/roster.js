// A player's aircraft at a glance: a row for each, which opens into its record sheet, and orders for several at once.

import { button, el } from "./dom.js";
import { beginOrder } from "./orders.js";
import { classesOf, glance } from "./sheets.js";

/** In the order ticked, which is the order in which they fire. */
const ticked = new Set();
const opened = new Set();

/** The [data, build] parts, one for each group. `sheetOf` gives such a part for one aircraft. */
export function roster(flying, canOrderSeveral, sheetOf, redraw) {
  const able = flying.filter((each) => each.orders && canOrderSeveral).map((each) => each.number);
  for (const number of ticked) if (!able.includes(number)) ticked.delete(number);
  const toggle = (set, number) => () => {
    if (!set.delete(number)) set.add(number);
    redraw();
  };

  function row(aircraft) {
    const { number, orders, go } = aircraft;
    const tick = button("tick", toggle(ticked, number), ticked.has(number) ? "✓" : "");
    const summary = Object.assign(button("glance", toggle(opened, number), glance(aircraft)), { ariaExpanded: opened.has(number) });
    return [
      el(
        `.member.${classesOf(aircraft)}`,
        able.length > 1 && able.includes(number) && Object.assign(tick, { ariaLabel: `Tick ${number}`, ariaPressed: ticked.has(number) }),
        summary,
        orders && button("quiet", () => beginOrder([number], []), go ? "► Your go" : "Orders"),
      ),
      opened.has(number) && sheetOf(aircraft)[1](),
    ];
  }

  function card(name, members) {
    const all = members.map((each) => each.number).filter((number) => able.includes(number));
    const isTicked = all.some((number) => ticked.has(number));
    const label = isTicked ? `Order the ${ticked.size} ticked` : `Order all ${all.length}`;
    const together = (isTicked || all.length > 1) && button("primary", () => beginOrder(isTicked ? [...ticked] : all, []), label);
    return el(".card.roster", el("header", el("h2", name || "Your aircraft"), together), members.map(row));
  }

  return [...new Set(flying.map((each) => each.group))].map((name) => {
    const members = flying.filter((each) => each.group === name);
    const shown = members.map((each) => (opened.has(each.number) ? sheetOf(each)[0] : each));
    return [[shown, able, [...ticked]], () => card(name, members)];
  });
}
