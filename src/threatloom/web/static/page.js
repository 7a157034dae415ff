// Replacing parts of the page with the server's, and telling the analyst what happened.
// Text from reports only ever arrives as the server's escaped HTML or as `textContent`.

export const one = (selector) => document.querySelector(selector);
export const every = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function on(type, selector, handle) {
  addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export const UNREACHABLE = "The server does not answer. Is `threatloom serve` still running?";
let fading;

export function toast(message, { failed = false, undo } = {}) {
  const box = one("#toast");
  const action = undo ? [element("button", { onclick: undo }, "Undo")] : [];
  box.replaceChildren(element("span", {}, message), ...action);
  box.className = failed ? "failed" : "";
  clearTimeout(fading);
  fading = setTimeout(() => box.replaceChildren(), failed ? 15000 : 8000);
}

let running = 0;
export const isBusy = () => running > 0;

// Shows the loading bar meanwhile, and a failure afterwards.
export async function busy(work) {
  document.body.ariaBusy = ++running > 0;
  try {
    await work();
  } catch (error) {
    toast(error instanceof TypeError ? UNREACHABLE : error.message, { failed: true });
  } finally {
    document.body.ariaBusy = --running > 0;
  }
}

export async function request(address, options) {
  const response = await fetch(address, options);
  if (response.ok) return response;
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json");
  const detail = isJson ? JSON.parse(text).detail : parse(text).querySelector("#failure")?.textContent;
  throw new Error(detail ?? response.statusText);
}

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
let latest = 0;

// `parts` are element ids. Scroll positions and the focus are kept.
export async function load(address, parts) {
  const turn = ++latest;
  const response = await request(address, { headers: { "X-Parts": parts } });
  const fresh = parse(await response.text());
  if (turn !== latest) return;
  const scrolled = every("main [id]").map((pane) => [pane.id, pane.scrollTop]);
  const focused = document.activeElement.id;
  for (const id of parts.split(" ")) document.getElementById(id).replaceWith(fresh.getElementById(id));
  for (const [id, top] of scrolled) if (top) document.getElementById(id)?.scrollTo({ top, behavior: "instant" });
  document.title = fresh.title;
  document.getElementById(focused)?.focus();
  if (response.url !== location.href.split("#")[0]) history.pushState(null, "", response.url);
  dispatchEvent(new Event("shown"));
}

export const go = (address, parts) => busy(() => load(address, parts));
