// The documents view: what was ingested, its chunks, and a search over them.

import { ask } from "./api.js";
import { badge, count, empty, h, notice, section } from "./dom.js";
import { lineRange, pathText } from "./packet.js";
import { address } from "./route.js";
import { searchView } from "./search_view.js";

const staleBadge = () => badge("stale", "changed", "The file has changed or gone since it was ingested.");

export function documentsView() {
  const field = { name: "q", placeholder: "Search, as an agent would", "aria-label": "Search documents" };
  return searchView("documents", field, load);
}

async function load(state) {
  const { documents } = await ask("documents");
  if (!documents.length) {
    return empty(
      "No documents yet",
      "Documents are prose that agents can search and cite. To add some, run in the project:",
      "scoped-memory document-ingest README.md",
    );
  }
  const query = state.q?.trim();
  const chosen = query ? null : (documents.find((one) => one.path === state.path) ?? documents[0]);
  const row = (one) => [
    h(
      "a.path",
      { href: address("documents", { path: one.path }), "aria-current": one === chosen && "true" },
      pathText(one.path),
    ),
    h("span.quiet", one.stale && [staleBadge(), " "], count(one.chunks, "chunk")),
  ];
  return h(
    "div.browser",
    h("div", query ? await search(query) : await read(chosen, Number(state.line) || 1)),
    h("aside.card", section("Documents", documents, row, { limit: 30 })),
  );
}

async function search(query) {
  const { chunks, more, warning } = await ask("passages", { query });
  return [
    notice(warning),
    chunks.length ? h("ol.cards", chunks.map(card)) : empty("No passage matches", "Try other words."),
    more && h("p.quiet", "These are the best; more passages match."),
  ];
}

async function read({ path, stale }, line) {
  const { chunks, more } = await ask("document", { path, line });
  const from = (first, text) =>
    h("p.summary", h("a", { href: address("documents", { path, line: first }) }, text));
  return [
    stale &&
      notice(
        "This is the text as it was ingested. Run `scoped-memory document-ingest` on the file to renew it.",
      ),
    line > 1 && from(0, "From the start"),
    h("ol.cards", chunks.map(card)),
    more && chunks.length && from(chunks.at(-1).lines[1] + 1, "Read on"),
  ];
}

function card({ path, lines, heading, stale, truncated, text }) {
  return h(
    "li.card.chunk",
    h(
      "div.heading",
      h(
        "a.path",
        { href: address("documents", { path, line: lines[0] }) },
        pathText(path),
        `:${lineRange(...lines)}`,
      ),
      h("span.quiet", heading),
      stale && staleBadge(),
    ),
    h("p.prose", text, truncated && "…"),
  );
}
