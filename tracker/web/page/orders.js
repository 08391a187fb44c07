// Walking what the rules offer. The page knows no rule: it sends its answers so far, and draws what comes back.

import { ask } from "./dice.js";
import { button, el } from "./dom.js";
import { call } from "./link.js";
import { awaiting, closePanel, draw, entry, nextScreen, openPanel } from "./panel.js";
import { send } from "./requests.js";
import { lines } from "./sheets.js";

export function beginOrder(stands, path) {
  openPanel(() => draw("", "One moment…", []));
  go({ stands, path, dice: [] }, openPanel);
}

function go(order, open = nextScreen) {
  awaiting(
    () => call("walk", order),
    (answer) => {
      const step = { order, ...answer };
      open(() => show(step));
    },
  );
}

const summary = ({ who, trail }) => [who, ...trail].filter(Boolean).join(" · ");

function show(step) {
  const { order, question, form, ready } = step;
  if (question) showQuestion(step);
  else if (form) showForm(step);
  else if (ready.dice || ready.choice) ask(summary(step), ready, (more) => go({ ...order, dice: [...order.dice, ...more] }), () => submit(step));
  else showReady(step);
}

function showQuestion(step) {
  const { title, options, typed, suggestion, examples, numeric } = step.question;
  const answer = (text) => go({ ...step.order, path: [...step.order.path, text] });
  const above = step.trail.length ? summary(step) : "Orders for";
  if (typed) {
    const [input, next] = entry(title, suggestion, answer, numeric);
    const advice = examples.map(([text, meaning]) => el("p.dim", el("b", text), ` ${meaning}`));
    return draw(above, title, [input, advice], next);
  }
  const open = options.filter(([, , , whyNot]) => !whyNot);
  const isShort = open.length > 8 || (open.length > 3 && open.every(([, label]) => label.length < 15));
  const areKeys = open.length > 8 && open.every(([, label, detail]) => label.length < 3 && !detail);
  const padKey = ([text, label]) => button("", () => answer(text), label);
  const choice = ([key, label, detail]) => button("choice", () => answer(key), label, detail && el("small", detail));
  const closed = options.filter(([, , , whyNot]) => whyNot).map(([, label, , whyNot]) => el("p.closed", el("s", label), ` ${whyNot}`));
  draw(above, title, [
    areKeys ? el(".keypad.sixes", open.map(padKey)) : el(isShort ? ".choices.short" : ".choices", open.map(choice)),
    !options.length && el("p.dim", "There is nothing to order."),
    closed.length > 4 ? el("details", el("summary", `${closed.length} more cannot be chosen`), closed) : closed,
  ]);
}

function showForm(step) {
  const { title, advice, lines: rows } = step.form;
  const picks = rows.flatMap(([, , each]) => each);
  step.answers ??= picks.map(([, , chosen]) => chosen);
  const select = (line, pick) => {
    const [name, choices] = pick;
    const at = picks.indexOf(pick);
    const options = ["", ...choices].map((value) => el("option", { value, selected: value === step.answers[at] }, value || "–"));
    const onchange = (event) => (step.answers[at] = event.target.value);
    const isFirst = picks.find(([other]) => other === name) === pick;
    return el("label", isFirst && name !== line && el("small", name), el("select", { ariaLabel: `${line}: ${name}`, onchange }, options));
  };
  const row = ([label, detail, each]) => el(".line", el("p", el("b", label), el("small", detail)), each.map((pick) => select(label, pick)));
  const next = () => go({ ...step.order, path: [...step.order.path, ...step.answers], was: picks.map(([, , chosen]) => chosen) });
  draw("Secret", title, [el("p.dim", advice), rows.map(row)], button("primary", next, "Next"));
}

function showReady(step) {
  const { lines: entries, rest, secret, trusted, warnings } = step.ready;
  const remarks = [rest, secret && "The laptop shows only that it is recorded."].filter(Boolean);
  const body = [lines(entries), remarks.map((text) => el("p.dim", text)), warnings.map((text) => el("p.warning", text))];
  const verb = secret ? "Seal it" : trusted ? "Do it" : "Ask the referee";
  draw(secret ? "Secret" : "Ready", secret ? secretSummary(step) : summary(step), body, button("primary", () => submit(step), verb));
  document.querySelector(".body").lastChild.scrollIntoView({ block: "end" });
}

const secretSummary = (step) => summary({ ...step, trail: step.trail.slice(0, 1) });

function submit(step) {
  if (step.isSent) return;
  step.isSent = true;
  closePanel();
  send({ ...step.order, turn: step.turn }, step.ready.secret ? secretSummary(step) : summary(step));
}
