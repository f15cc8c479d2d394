// The memories view: what recall gives an agent here, with each memory's versions.

import { ask, loader } from "./api.js";
import { badge, count, empty, fill, h, notice, number, time } from "./dom.js";
import { fileLink, symbolLink } from "./packet.js";
import { address, bindForm } from "./route.js";

// Recall is sized in tokens: about a hundred memories at first, and then as many as it can give.
const [FIRST_BUDGET, LARGEST_BUDGET] = [16_000, 100_000];
const EVENTS = { remember: "saved", supersede: "replaced", forget: "forgotten", purge: "erased" };
const REMEMBER = 'scoped-memory remember project decision/database "We use SQLite." --project-root .';

export function memoriesView() {
  const option = (value, text) => h("option", { value }, text);
  const scopes = [
    option("", "All scopes"),
    ["project", "user", "session"].map((scope) => option(scope, scope)),
  ];
  const sessions = h("select", { name: "session", "aria-label": "Session or task", hidden: true });
  const form = h(
    "form.controls",
    h("input", {
      type: "search",
      name: "q",
      placeholder: "Search, as an agent would",
      "aria-label": "Search memories",
    }),
    h("select", { name: "scope", "aria-label": "Scope" }, scopes),
    sessions,
    h("label", h("input", { type: "checkbox", name: "stale" }), "Only stale"),
  );
  const setForm = bindForm(form, "memories");
  const results = h("div");
  const showResults = loader(results);

  async function load(state) {
    const { q: query = "", scope = "", session = "" } = state;
    const budget = state.all || state.stale ? LARGEST_BUDGET : FIRST_BUDGET;
    const found = await ask("recall", { query, scope, session, budget });
    const choices = found.sessions.map((one) =>
      option(one.session_id, `${one.session_id} (${one.memories})`),
    );
    fill(sessions, option("", `Add a session (${choices.length})`), choices);
    Object.assign(sessions, { hidden: !choices.length, value: session });
    return listing(found, state, budget);
  }

  return {
    element: h("div.page", form, results),
    show(state) {
      setForm(state);
      showResults(() => load(state));
    },
  };
}

function listing({ items, available_items: available, warning, vault_warning }, state, budget) {
  const stale = items.filter((item) => item.stale);
  const shown = state.stale ? stale : items;
  if (!items.length && !state.q && !state.scope) {
    return empty(
      "No memories yet",
      "Agents save them as they work. To save one yourself, run in the project:",
      REMEMBER,
    );
  }
  const isCut = items.length < available;
  const more = h("a", { href: address("memories", { ...state, all: true }) }, "Show more");
  return [
    notice(warning),
    notice(vault_warning),
    h(
      "p.quiet.summary",
      isCut && `The first ${number(items.length)} of `,
      `${count(available, "memory", "memories")}, ${number(stale.length)} stale. `,
      isCut && (budget < LARGEST_BUDGET ? more : "Search to reach the others."),
    ),
    shown.length
      ? h("ul.cards", shown.map(card))
      : empty("No memory matches", "Try other words, or another scope."),
  ];
}

function card(item) {
  const versions = h("div");
  const showVersions = loader(versions);
  const given = { scope: item.scope, topic: item.topic, session: item.session_id ?? "" };
  const onToggle = (event) =>
    event.target.open && showVersions(async () => timeline(await ask("history", given)));
  return h(
    `li.card.memory${item.stale ? ".stale" : ""}`,
    h(
      "div.heading",
      h("h3", item.topic),
      item.stale && badge("stale", "changed"),
      item.pinned && badge("pinned", "sure"),
      [item.scope, item.category, item.tier].map((name) => name && badge(name)),
    ),
    contentOf(item),
    item.stale &&
      notice("Its code has changed or gone. If it still holds, run `scoped-memory confirm` on it."),
    item.anchors && h("p.links", item.anchors.map(anchorLink)),
    h(
      "p.links.quiet",
      item.created_at && time(item.created_at),
      item.scope === "vault" && h("span", item.event_id),
      h("span", `importance ${item.importance}`),
      item.expires_at && h("span", "expires ", time(item.expires_at)),
      item.origin && h("span", `from the worktree ${item.origin.worktree} at ${item.origin.at}`),
      item.entities?.map((entity) => h("a", { href: address("entities", { entity }) }, entity)),
      item.tags.map((tag) => h("span", `#${tag}`)),
    ),
    // A note of the vault has its history in Git.
    item.scope !== "vault" && h("details", { ontoggle: onToggle }, h("summary", "History"), versions),
  );
}

/** A checkpoint's content is JSON: a summary and lists. */
function contentOf({ topic, content, truncated }) {
  try {
    if (topic === "checkpoint/latest") {
      const { summary, ...lists } = JSON.parse(content);
      const list = ([name, lines]) =>
        lines.length && [
          h("h4", name.replace("_", " ")),
          h(
            "ul",
            lines.map((line) => h("li", line)),
          ),
        ];
      if (summary) return h("div.prose", h("p", summary), Object.entries(lists).map(list));
    }
  } catch {
    // Anyone may save plain text under that topic.
  }
  return h("p.prose", content, truncated && "…");
}

function anchorLink(anchor) {
  const [path, ...name] = anchor.split("::");
  return name.length ? h("code", symbolLink(path, name.join("::"), anchor)) : fileLink(path);
}

function timeline({ events }) {
  const verb = (event) => (event.metadata.sm?.confirmed ? "confirmed" : (EVENTS[event.kind] ?? event.kind));
  const version = (event) =>
    h("li", h("p.quiet", `${verb(event)} `, time(event.created_at)), contentOf(event));
  return h("ol.timeline", events.toReversed().map(version));
}
