// Elements are only ever built from nodes, never from markup, so a user's text stays text.

export const byId = (id) => document.getElementById(id);

/** el("p.dim", "text", child), with an optional object of properties first. Empty children are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...present(children));
  return element;
}

export const button = (classes, onclick, ...children) => el(`button.${classes}`, { type: "button", onclick }, ...children);

export const present = (children) => children.flat(3).filter((child) => child || child === 0);

export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const DOUBLE_TAP = { milliseconds: 500, pixels: 30 };
let lastTap = { timeStamp: -Infinity };

/** The second tap of a double tap counts only if it lands on what the first did. */
function ignoreWhatAppearedUnderTheFinger(event) {
  const { timeStamp, clientX, clientY, target } = event;
  const control = target.closest("button") ?? target;
  const isNear = Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
  if (event.detail && isNear && timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds && control !== lastTap.control) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click") {
    lastTap = { timeStamp, clientX, clientY, control };
  }
}

// A list of choices opens on the press, and not on the click.
for (const type of ["mousedown", "click"]) addEventListener(type, ignoreWhatAppearedUnderTheFinger, true);

const drawn = new WeakMap();

/** Draws [data, build] parts. One whose data is unchanged keeps its element, so a change never swallows a tap. */
export function patch(parent, parts) {
  const old = drawn.get(parent) ?? new Map();
  const now = new Map();
  for (const [data, build] of parts.filter(Boolean)) {
    const key = JSON.stringify(data);
    now.set(key, old.get(key) ?? build());
  }
  const wanted = [...now.values()];
  for (const child of [...parent.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, at) => {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  });
  drawn.set(parent, now);
}

/** A list that outlasts a reload, where the browser allows that. */
export function kept(name, storage = "localStorage") {
  let items = [];
  try {
    items = JSON.parse(window[storage].getItem(name)) ?? [];
  } catch {}
  return {
    get: () => items,
    set(value) {
      items = value;
      try {
        window[storage].setItem(name, JSON.stringify(value));
      } catch {}
    },
  };
}
