// What attributes in the templates mean:
//   data-parts  a link or form replaces only these parts of the page
//   data-call   a button or form calls the REST API with `data-body` and its own fields
//   data-live   a form is sent whenever it changes
//   data-key    a key clicks or focuses it

import "./evidence.js";
import "./files.js";
import { busy, element, every, go, isBusy, load, on, request, toast } from "./page.js";

async function call(route, body, then) {
  const [method, address] = route.split(" ");
  const headers = { "Content-Type": "application/json" };
  const answer = await (await request(address, { method, headers, body: JSON.stringify(body) })).json();
  if (answer.summary) {
    const isUndone = method === "DELETE";
    const undo = () => busy(() => call(`DELETE /api/decisions/${answer.id}`));
    toast(isUndone ? `Undone: ${answer.summary}` : answer.summary, isUndone ? {} : { undo });
  }
  await load(then ?? location.href, "main");
}

function send(source, fields = []) {
  const { call: route, body, then, confirm: question } = source.dataset;
  // A second key press must not decide on a page that is about to be replaced.
  if (isBusy() || (question && !confirm(question))) return;
  const request = body && JSON.parse(body);
  for (const [name, value] of fields) {
    const [outer, inner] = name.split(".");
    (inner ? (request[outer] ??= {}) : request)[inner ?? outer] = value.trim() || null;
  }
  busy(() => call(route, request, then));
}

on("click", "button[data-call]", (button) => send(button));

on("click", "a[data-parts]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"), link.dataset.parts);
});

on("submit", "form", (form, event) => {
  const fields = new FormData(form);
  const address = `${form.action}?${new URLSearchParams(fields)}`;
  if (form.dataset.call) send(form, fields);
  else if (form.dataset.parts) go(address, form.dataset.parts);
  else if ("download" in form.dataset) busy(() => download(address));
  else return void (document.body.ariaBusy = true);
  event.preventDefault();
});

async function download(address) {
  const response = await request(address);
  const name = response.headers.get("content-disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
  toast(JSON.parse(response.headers.get("x-warnings")).join("; ") || `Saved ${name}`);
}

// A date that is half typed already counts as a change.
on("change", "form[data-live]", (form, { target }) => {
  if (target.type !== "date" || !target.value.startsWith("0")) form.requestSubmit();
});

on("input", "input[list=suggestions]", async (input) => {
  const query = new URLSearchParams({ containing: input.value, limit: 8 });
  for (const type of ["threat_actor", "campaign", "malware", "tool"]) query.append("type", type);
  const nodes = await request(`/api/nodes?${query}`).then((response) => response.json(), () => []);
  if (query.get("containing") !== input.value) return;
  input.list?.replaceChildren(...nodes.map((node) => element("option", { value: node.name })));
});

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select");
  if (isTyping && event.key === "Escape") return event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = every("[data-key]").find((each) => each.dataset.key.toLowerCase() === event.key.toLowerCase());
  if (!target || (event.repeat && target.dataset.call)) return;
  event.preventDefault();
  target.matches("input") ? target.select() : target.click();
});

let shownAddress;
const withoutHash = () => location.pathname + location.search;
addEventListener("shown", () => (shownAddress = withoutHash()));
addEventListener("popstate", () => withoutHash() !== shownAddress && location.reload());
window.navigation?.addEventListener("navigate", ({ destination, downloadRequest }) => {
  if (!destination.sameDocument && downloadRequest === null) document.body.ariaBusy = true;
});
addEventListener("pageshow", () => (document.body.ariaBusy = false));
dispatchEvent(new Event("shown"));
