// The line to the laptop. A sleeping phone drops a stream without an error, so silence counts as a break.

const SILENCE_MS = 12000;
const RETRY_MS = 1500;
const CALL_MS = 8000;
const OFFLINE = "No connection to the laptop. This may be out of date.";

let source, timer, game, onState, onStale;

export function follow(stateHandler, staleHandler) {
  [onState, onStale] = [stateHandler, staleHandler];
  const wake = () => {
    if (document.hidden) return hangUp();
    onStale("Catching up…", true);
    connect();
  };
  document.addEventListener("visibilitychange", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("online", wake);
  addEventListener("offline", broken);
  connect();
}

function hangUp() {
  clearTimeout(timer);
  source?.close();
}

function heard() {
  clearTimeout(timer);
  timer = setTimeout(broken, SILENCE_MS);
}

export function connect() {
  hangUp();
  heard();
  source = new EventSource("events");
  source.addEventListener("beat", heard);
  source.onerror = broken;
  source.onmessage = (event) => {
    heard();
    onStale("");
    game = event.lastEventId;
    onState(Object.assign({ game }, ...JSON.parse(event.data)));
  };
}

async function broken() {
  hangUp();
  const failed = source;
  timer = setTimeout(connect, RETRY_MS);
  if (!document.body.classList.contains("stale")) onStale(OFFLINE);
  // A stream does not say why it was refused, so ask.
  const response = await fetch("events", { method: "HEAD" }).catch(() => null);
  if (source !== failed) return;
  const reasons = {
    403: "This link has been changed. Scan the code on the laptop again.",
    503: "Too many pages are open on this game. Waiting for a place.",
  };
  onStale(reasons[response?.status] ?? OFFLINE);
  if (response?.status === 403) hangUp();
}

/**
 * A call to the game that is shown, unless `body` names another. It throws an Error that is worded for the player,
 * whose `isRefusal` tells a no from a call that may not have arrived.
 */
export async function call(name, body = {}) {
  const control = new AbortController();
  const patience = setTimeout(() => control.abort(), CALL_MS);
  let response, text;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(name, { method: "POST", headers, body: JSON.stringify({ game, ...body }), signal: control.signal });
    text = await response.text();
  } catch {
    throw new Error("No connection to the laptop. Try again in a moment.");
  } finally {
    clearTimeout(patience);
  }
  if (!response.ok) throw Object.assign(new Error(text), { isRefusal: [400, 409, 413].includes(response.status) });
  return JSON.parse(text);
}
