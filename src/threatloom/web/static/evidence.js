// From a fact to its sentences, and from words in the text to a fact.

import { every, go, on, one } from "./page.js";

const bounds = (span) => span.split("-").map(Number);

function light(spans) {
  const wanted = spans.map(bounds);
  const lit = every("#text [data-span]").filter((sentence) => {
    const [start, end] = bounds(sentence.dataset.span);
    return sentence.classList.toggle("lit", wanted.some(([from, to]) => from < end && start < to));
  });
  const isInView = (sentence) => {
    const { top, bottom } = sentence.getBoundingClientRect();
    return top > 60 && bottom < innerHeight;
  };
  if (!lit.some(isInView)) lit[0]?.scrollIntoView({ block: "center" });
}

addEventListener("shown", () => {
  const { shows = "", chosen } = one("#panel")?.dataset ?? {};
  light(shows.split(" ").filter(Boolean));
  for (const each of every("#text [data-fact], [data-edge]")) {
    each.classList.toggle("lit", (each.dataset.fact ?? each.dataset.edge) === chosen);
  }
  if (!one("#canvas")?.scrollTop) one(".tall text.opened")?.scrollIntoView({ block: "center" });
  one("#panel .chosen")?.scrollIntoView({ block: "nearest" });
});

on("click", "[data-fact]", (target) => {
  if (target.closest("#text") && !getSelection().isCollapsed) return;
  go(`?${new URLSearchParams({ fact: target.dataset.fact })}`, "panel");
});
on("click", "[data-go]", (quote) => light([quote.dataset.go]));
on("click", "[data-open]", (name) => go(name.dataset.open, "main"));
on("click", "[data-point]", (sentence) => {
  light([sentence.dataset.span]);
  location.replace(`#p${sentence.dataset.point}`);
});

on("pointerover", ".canvas svg", (_, { target }) => {
  const node = target.closest("[data-node]")?.dataset.node;
  for (const edge of every("[data-ends]")) {
    edge.classList.toggle("near", edge.dataset.ends.split(" ").includes(node));
  }
});

document.addEventListener("selectionchange", () => {
  const button = one("#add-selection");
  if (!button) return;
  const selection = getSelection();
  const sentences = selection.isCollapsed ? [] : every("#text [data-span]");
  const touched = sentences.filter((sentence) => selection.containsNode(sentence, true));
  button.hidden = !touched.length;
  if (button.hidden) return;
  const at = `${bounds(touched[0].dataset.span)[0]}-${bounds(touched.at(-1).dataset.span)[1]}`;
  button.value = new URLSearchParams({ tab: "add", at, name: String(selection).trim().slice(0, 500) });
  const { left, bottom } = selection.getRangeAt(0).getBoundingClientRect();
  Object.assign(button.style, { left: `${left}px`, top: `${bottom + 8}px` });
});
on("pointerdown", "#add-selection", (_, event) => event.preventDefault());
on("click", "#add-selection", (button) => {
  go(`?${button.value}`, "panel");
  getSelection().empty();
});
