// The query view: the packet that an agent would get, its cost, and why each file ranks where it does.

import { ask, loader } from "./api.js";
import { badge, count, fill, h, number, section, sum } from "./dom.js";
import { definitionRow, fileLink, flagBadges, leftOut, warnings } from "./packet.js";
import { Palette } from "./palette.js";
import { address, bindForm } from "./route.js";

const [SMALLEST, USUAL, LARGEST] = [128, 2000, 100_000];
const STOPS = [
  SMALLEST,
  200,
  300,
  400,
  500,
  750,
  1000,
  1500,
  USUAL,
  3000,
  4000,
  6000,
  8000,
  12_000,
  16_000,
  32_000,
  64_000,
  LARGEST,
];
const VERBS = {
  imp: "imports",
  test: "tests",
  call: "calls",
  "call?": "may use",
  ext: "extends",
  co: "changes with",
};
// The ranking names its own signals.
const palette = new Palette();

export function queryView() {
  const text = h("textarea", {
    name: "q",
    rows: 1,
    "aria-label": "Query",
    placeholder: 'A task, a question, a name, a path or a "quoted phrase"',
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    },
  });
  const budget = h("input", {
    type: "number",
    name: "budget",
    min: SMALLEST,
    max: LARGEST,
    "aria-label": "Tokens",
  });
  const slider = h("input", {
    type: "range",
    max: STOPS.length - 1,
    oninput: () => (budget.value = STOPS[slider.value]),
  });
  const lines = h("input", { type: "checkbox", name: "lines" });
  const form = h(
    "form.controls",
    text,
    h("label.slider", "Budget", slider),
    h("label", budget, "tokens"),
    h("label", lines, "Source lines"),
  );
  const setForm = bindForm(form, "query");
  const results = h("div");
  const showResults = loader(results);
  return {
    element: h("div.page.wide", form, results),
    show(state) {
      const tokens = Number(state.budget ?? USUAL);
      setForm({ ...state, budget: document.activeElement === budget ? budget.value : String(tokens) });
      slider.value = STOPS.findLastIndex((stop, at) => stop <= tokens || !at);
      slider.ariaValueText = count(tokens, "token");
      const given = { query: state.q ?? "", budget: tokens, lines: Boolean(state.lines) };
      showResults(async () => answer(await ask("context", given), tokens));
    },
  };
}

function answer({ text, tokens, ranking }, budget) {
  const packet = JSON.parse(text);
  const ranks = new Map(ranking.map((row) => [row.path, row]));
  const shown = packet.f.map(([path]) => ranks.get(path)).filter(Boolean);
  const best = Math.max(...shown.map((row) => sum(gains(row).map(([, share]) => share))));
  const edges = Map.groupBy(packet.e ?? [], ([from]) => from);
  const excerpts = Map.groupBy(packet.src ?? [], ([file]) => file);
  const card = ([path, flags, symbols], at) =>
    h(
      "li.card",
      h("div.heading", h("span.place.quiet", at + 1), fileLink(path), flagBadges(flags)),
      ranks.has(path)
        ? shares(ranks.get(path), best)
        : shown.length && h("p.quiet", "Brought in by a link, not ranked."),
      symbols.map((row) => definitionRow(path, row)),
      edges.has(at) &&
        h(
          "p.links.quiet",
          edges.get(at).map((edge) => edgeText(packet, edge)),
        ),
      excerpts.get(at)?.map(([, first, lines]) => h("pre", { title: `From line ${first}` }, lines)),
    );
  return h(
    "div.split",
    h(
      "div",
      warnings(packet),
      packet.o && h("p.quiet", "Without a query, an agent gets this overview of the project."),
      section("Memories", packet.r ?? [], (row) => memoryRow(packet, row)),
      section("Folders", packet.o ?? [], folderRow, { limit: 40 }),
      h("ol.cards", { "aria-label": "Files" }, packet.f.map(card)),
      section("Manifests", packet.d ?? [], ([path, needs]) => [
        fileLink(path),
        h("span.quiet", needs?.join(", ")),
      ]),
    ),
    packetPanel(packet, text, tokens, budget),
  );
}

const gains = (row) => Object.entries(row.signals).filter(([, share]) => share > 0);

function shares(row, best) {
  const total = sum(gains(row).map(([, share]) => share));
  const part = ([name, share]) =>
    h("i", {
      title: name.replaceAll("_", " "),
      style: { width: `${(100 * share) / best}%`, background: palette.colourOf(name) },
    });
  const key = ([name, share]) =>
    h(
      "span.signal",
      { title: `${share > 0 ? "Adds" : "Takes away"} ${Math.abs(share)}` },
      share > 0 && h("i.swatch", { style: { background: palette.colourOf(name) } }),
      `${name.replaceAll("_", " ")} ${share > 0 ? "" : "−"}${Math.round((100 * Math.abs(share)) / (total || 1))}%`,
    );
  return [
    h(
      "div.score",
      h("div.bar", gains(row).map(part)),
      h("span", { title: "Score" }, row.score.toFixed(2)),
    ),
    h("p.signals", Object.entries(row.signals).map(key)),
  ];
}

function edgeText(packet, [, kind, to, name]) {
  return h("span", `${VERBS[kind] ?? kind} `, name && `${name} in `, packet.f[to][0]);
}

function folderRow([folder, files, language, names]) {
  return [
    h(
      "span",
      h("a.path", { href: address("map", { at: folder.replace(/^\.\/$|\/$/, "") }) }, folder),
      " ",
      h("span.quiet", names?.join(", ")),
    ),
    h("span.quiet", [count(files, "file"), language].filter(Boolean).join(", ")),
  ];
}

function memoryRow(packet, row) {
  const [, topic, content] = row;
  const isStale = packet.stale?.includes(packet.r.indexOf(row));
  const link = h("a", { href: address("memories", { q: topic }) }, topic);
  return h("span.prose", link, " ", isStale && [badge("stale", "changed"), " "], content);
}

function packetPanel(packet, text, tokens, budget) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Not allowed",
    );
  const button = h("button", { type: "button", onclick: async () => fill(button, await copy()) }, "Copy");
  return h(
    "aside.card.packet",
    { "aria-label": "Packet" },
    h("div.heading", h("p.cost", h("strong", number(tokens)), ` of ${number(budget)} tokens`), button),
    h("progress", { max: budget, value: tokens, "aria-label": "Share of the budget used" }),
    h(
      "p.quiet",
      `${count(packet.f.length, "file")}. `,
      leftOut(packet.omit),
      " Counted in o200k_base, on this very text:",
    ),
    h("pre", { tabindex: 0 }, text),
  );
}
