// Files dropped on the page: ingested one after another, or verified.

import { UNREACHABLE, element, go, on, one } from "./page.js";

let queue = Promise.resolve();
let unfinished = 0;

function enqueue(file) {
  const fields = new FormData(one("#upload"));
  fields.set("file", file);
  const [bar, state] = [element("progress", { value: 0 }), element("small", {}, "Waiting")];
  const item = element("li", {}, element("strong", {}, file.name), state, bar);
  one("#uploads").append(item);
  unfinished++;
  queue = queue.then(async () => {
    const { reports = [], failures = [], detail } = await upload(fields, bar, state);
    const faults = detail ? [detail.replace(`${file.name}: `, "")] : failures.map((failure) => failure.cause);
    const lines = [...reports.flatMap(describe), ...faults].map((line) => element("small", {}, line));
    item.replaceChildren(item.firstChild, ...lines);
    item.className = faults.length ? "failed" : "done";
    unfinished--;
    await go(location.href, "totals shelf leading");
  });
}

function describe({ status, counts, report, warnings }) {
  const found = `Entities ${counts.entities} · Indicators ${counts.iocs} · Techniques ${counts.techniques}`;
  const text = { duplicate: "Already stored", updated: "Already stored; its details were updated" }[status] ?? found;
  return [element("a", { href: `/reports/${report.id}` }, text), ...warnings];
}

// `fetch` cannot tell how much has been sent.
const upload = (fields, bar, state) =>
  new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    state.textContent = "Sending";
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.upload.onload = () => {
      state.textContent = "Reading and extracting";
      bar.removeAttribute("value");
    };
    request.onload = () => resolve(request.response ?? { detail: request.statusText });
    request.onerror = () => resolve({ detail: `It could not be sent. Is it a folder? ${UNREACHABLE}` });
    request.open("POST", "/api/reports");
    request.send(fields);
  });

on("change", ".drop input", (input) => {
  if (input.form.id === "pending") return input.form.requestSubmit();
  [...input.files].forEach(enqueue);
  input.value = "";
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the browser would open the report, scripts and all
    one(".drop")?.classList.toggle("over", type === "dragover");
    const input = one(".drop input");
    if (type !== "drop" || !input) return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

addEventListener("beforeunload", (event) => unfinished && event.preventDefault());
