// The frame of the page: which view is shown, the keys that switch views, and the theme.

import { documentsView } from "./documents.js";
import { fill, h } from "./dom.js";
import { entitiesView } from "./entities.js";
import { mapView } from "./map.js";
import { memoriesView } from "./memories.js";
import { loadProject } from "./project.js";
import { queryView } from "./query.js";
import { address, current } from "./route.js";
import { symbolView } from "./symbol.js";

// A view is `{element, show(state, isEntered)}`.
const VIEWS = [
  ["map", "Map", mapView],
  ["query", "Query", queryView],
  ["symbol", "Symbol", symbolView],
  ["memories", "Memories", memoriesView],
  ["documents", "Documents", documentsView],
  ["entities", "Entities", entitiesView],
].map(([name, title, create], at) => {
  const link = h("a", { href: address(name), title: `Key ${at + 1}` }, title);
  return { name, link, ...create() };
});
const main = document.querySelector("main");

function route() {
  const { view: name, state } = current();
  const view = VIEWS.find((one) => one.name === name) ?? VIEWS[0];
  if (view.name !== name) history.replaceState(null, "", address(view.name, state));
  // Coming back to a view finds it as it was left.
  view.link.href = address(view.name, state);
  for (const { link } of VIEWS) link.ariaCurrent = link === view.link ? "page" : null;
  const isEntered = !view.element.isConnected;
  if (isEntered) fill(main, view.element);
  view.show(state, isEntered);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox], [type=range]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
  } else if (event.key === "/") {
    event.preventDefault();
    main.querySelector("textarea, [type=search]")?.focus();
  } else {
    VIEWS[Number(event.key) - 1]?.link.click();
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function showTitle({ name, branch, rev }) {
  document.title = `${name} · Scoped Memory`;
  fill(document.getElementById("project"), name);
  fill(document.getElementById("revision"), [branch, rev?.slice(0, 8)].filter(Boolean).join(" · "));
}

fill(
  document.getElementById("views"),
  VIEWS.map((view) => view.link),
);
document.getElementById("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("project", (event) => showTitle(event.detail));
route();
// For the title. The map reports a failure.
loadProject().catch(() => {});
