// Aircraft and the log. Colour only repeats what a shape or a word says.

import { button, el, times } from "./dom.js";

const MOST_BOXES = 60;
const SIGNS = { bad: "▲", warn: "!", good: "✓" };

function boxes(crossed, count) {
  if (count > MOST_BOXES) return gauge(crossed, count);
  const label = { role: "img", ariaLabel: `${crossed} of ${count} crossed` };
  return el("span.boxes", label, times(count, (at) => el(at < crossed ? "i.crossed" : "i")));
}

function gauge(crossed, count) {
  const fill = el("i");
  fill.style.width = `${Math.min(crossed / count, 1) * 100}%`;
  return el("span.gauge", { role: "img", ariaLabel: `${crossed} of ${count} crossed` }, fill);
}

/** Another side's secret hits are null. */
export const damage = (hits, count) => [hits !== null && gauge(hits, count), `${hits ?? "?"}/${count}`];

export const classesOf = (aircraft) => [aircraft.tone, ...["out", "lost", "go"].filter((name) => aircraft[name])].join(".");

export function signOf(aircraft) {
  if (aircraft.wins) return "★";
  if (aircraft.go) return "►";
  return aircraft.lost ? "×" : (!aircraft.out && SIGNS[aircraft.tone]) || "";
}

export function tile(aircraft) {
  const { number, label, name, height, hits, score, said } = aircraft;
  const words = [aircraft.wins && "Wins", aircraft.go && "To play", said].filter(Boolean).join(" · ");
  return el(
    `.tile.${classesOf(aircraft)}`,
    el("b.stand", number),
    el("span.who", name || label, name && score !== null && el("small", ` ${label}`)),
    el("span.figure", !aircraft.out && height, score !== null && el("b.score", score, el("small", " pts"))),
    aircraft.boxes > 0 && !aircraft.out && el("span.damage", damage(hits, aircraft.boxes)),
    words && el("span.said", `${signOf(aircraft)} ${words}`),
  );
}

export function glance(aircraft) {
  const { number, label, name, height, hits, boxes: count, troubles, engines } = aircraft;
  const stopped = engines.filter((runs) => !runs).length;
  const said = [...troubles.flatMap(([text, , odds]) => [text, odds]), stopped > 0 && `${stopped} of ${engines.length} engines out`];
  return [
    el("b.stand", number),
    el("span.who", name || label),
    el("b", height),
    count > 0 && el("span.damage", damage(hits, count)),
    said.some(Boolean) && el("span.said", `${signOf(aircraft)} ${said.filter(Boolean).join(" · ")}`),
  ];
}

const part = (title, ...children) => el("section", el("h4", title), ...children);
const figure = (label, ...value) => el(".figure", el("small", label), el("b", ...value));

function figures({ height, speed: [speed, fullSpeed], engines, tally }) {
  const engine = (runs, at) =>
    el(runs ? "i.engine" : "i.engine.stopped", { role: "img", ariaLabel: `engine ${at + 1} ${runs ? "running" : "out"}` }, at + 1);
  return el(
    ".figures",
    height && figure("Height", height.replace(/^level /, "")),
    fullSpeed > 0 && figure("Speed", speed, speed !== fullSpeed && el("small", ` of ${fullSpeed}`)),
    engines.length > 0 && figure(engines.length > 1 ? "Engines" : "Engine", engines.map(engine)),
    Object.entries(tally).map(([name, value]) => figure(name, value)),
  );
}

const crewman = ([seat, hits, count, state, name]) =>
  el(`li.${state}`, el("span", seat, name && el("b.airman", name), state !== "ok" && el("small", state)), boxes(Math.min(hits, count), count));

export function careers(men) {
  const career = ([name, summary, record]) => el("li", el("b", name), el("p", summary), record.map((line) => el("p.record", line)));
  return el("details.card.careers", el("summary", `Your crews' careers (${men.length})`), el("ul", men.map(career)));
}

const gunList = (guns, silent) => [
  guns.length > 0 && el("ul.guns", guns.map(([name, dice]) => el("li", name, dice && el("small", ` ${dice}`)))),
  silent.map(([names, reason]) => el("p.silent", el("s", names), ` ${reason}`)),
];

export function sheet(aircraft, latest, giveOrders) {
  const { number, label, name, group, hits, crew, guns, silent, troubles, tracks, facts, out } = aircraft;
  const trouble = ([text, tone, odds]) =>
    el(`li.${tone}`, el("span.sign", { ariaHidden: "true" }, SIGNS[tone] ?? "•"), el("span", text, odds && el("b.odds", odds)));
  return el(
    `article.sheet.${classesOf(aircraft)}`,
    { id: `sheet-${number}` },
    el(
      "header",
      el("b.stand", number),
      el("h3", name || label, el("small", [name && label, group].filter(Boolean).join(" · "))),
      aircraft.orders && button("primary", giveOrders, aircraft.go ? "► Your go" : out ? "Come back" : "Orders"),
    ),
    troubles.length > 0 && el("ul.troubles", troubles.map(trouble)),
    (!out || "score" in aircraft.tally) && figures(aircraft),
    !out && [
      aircraft.moves && el("p.moves", aircraft.moves),
      aircraft.boxes > 0 && part(`Hits: ${hits} of ${aircraft.boxes}`, el(".hull", boxes(hits, aircraft.boxes))),
      tracks.length > 0 && part("Damage and stores", el("ul.crew.tracks", tracks.map((each) => crewman([...each, "ok"])))),
      crew.length > 0 && part("Crew", el("ul.crew", crew.map(crewman))),
      guns.length + silent.length > 0 && part("Guns", gunList(guns, silent)),
    ],
    facts.length > 0 && el("dl", facts.map(([term, text]) => [el("dt", term), el("dd", text)])),
    latest.length > 0 && part(latest[0].turn ? `Latest, in turn ${latest[0].turn}` : "Latest", lines(latest)),
  );
}

export function lines(entries) {
  const line = ({ number, depth, kind, lead, text, purpose, faces, total }) =>
    el(
      `li.${kind ?? ""}.${depth ? `depth-${Math.min(depth, 3)}` : ""}`,
      number && [el("b", number), " ", lead],
      faces && [el("span.purpose", purpose), " ", faces.map((face) => el("span.die", face)), total && ` ${total}${text ? ":" : ""}`, " "],
      text,
    );
  return el("ul.lines", entries.map(line));
}

export const logged = ({ author, lines: entries }) =>
  el(".action", lines(entries), author && el("p.author", `asked by ${author}`));
