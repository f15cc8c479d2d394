// The symbol view: where a name is defined, and its uses, the certain ones apart from the guesses.

import { ask } from "./api.js";
import { badge, empty, h, section } from "./dom.js";
import { definitionRow, fileLink, leftOut, symbolLink, warnings } from "./packet.js";
import { searchView } from "./search_view.js";

const GUESS = "call?";
const EVIDENCE = {
  call: ["certain", "sure", "The call was resolved to this definition."],
  ext: ["extends", "sure", "It extends the type or overrides the method."],
  imp: ["imports", "plain", "The name is imported here."],
  test: ["tests its file", "plain", "It tests the file, but does not have the name."],
  [GUESS]: ["uncertain", "guess", "The name matches, but what it refers to is unknown."],
};

export function symbolView() {
  const field = { name: "name", placeholder: "A name, Type.name or path::name", "aria-label": "Symbol" };
  return searchView("symbol", field, load);
}

async function load({ name }) {
  if (name?.trim()) return answer(JSON.parse((await ask("symbol", { name })).text));
  return empty(
    "Who calls this, and what tests it?",
    "Type a name, or click one in an outline or a query's answer.",
  );
}

function answer(packet) {
  const { f: files, at: subjects, e: edges = [] } = packet;
  const withRows = (file, rows) =>
    h(
      "div.block",
      fileLink(files[file][0]),
      rows.map((row) => definitionRow(files[file][0], row)),
    );
  if (!subjects)
    return [
      warnings(packet),
      section("Nearest", [...files.keys()], (file) => withRows(file, files[file][2])),
    ];

  const groups = Object.groupBy(edges, (edge) => groupOf(packet, edge));
  const list = (title, row, note) =>
    section(title, groups[title] ?? [], (edge) => row(packet, edge), { note });
  const none = (title, text) => h("section", h("h3", title), h("p.quiet", text));
  const definition = ([file, name]) =>
    withRows(
      file,
      files[file][2].filter((row) => row[0] === name),
    );
  const { namesakes, skipped, ...omitted } = packet.omit ?? {};
  return [
    warnings(packet),
    h("div.card", section("Definitions", subjects, definition, { limit: 4 })),
    h(
      "div.columns",
      h(
        "div.card",
        list("Callers", useRow) ?? none("Callers", "No call was resolved to it."),
        list("Possible uses", useRow, "The name matches, but these may mean something else."),
        list("Subclasses and overrides", useRow),
        list("Imports and mentions", useRow),
        list("It uses", calleeRow),
      ),
      h("div.card", list("Tests", useRow) ?? none("Tests", "No test has this name or is tied to its file.")),
    ),
    h(
      "p.quiet",
      leftOut(omitted),
      namesakes && ` Lines where the name means something else: ${namesakes}.`,
      skipped && ` Files that are not indexed, and so not searched: ${skipped}.`,
    ),
  ];
}

function groupOf({ f: files, at: subjects }, [from, kind, to, name]) {
  // A guess among several definitions carries only the last part of the name.
  const isMeant = ([file, full]) =>
    file === to && (full === name || (kind === GUESS && full?.endsWith(`.${name}`)));
  if (name && kind !== "imp" && !subjects.some(isMeant) && subjects.some(([file]) => file === from))
    return "It uses";
  if (files[from][1].includes("t")) return "Tests";
  if (files[from][1].includes("d")) return "Imports and mentions";
  return (
    { call: "Callers", [GUESS]: "Possible uses", ext: "Subclasses and overrides" }[kind] ??
    "Imports and mentions"
  );
}

const evidence = (kind) => badge(...(EVIDENCE[kind] ?? [kind]));

function useRow({ f: files }, [from, kind, , , lines]) {
  const [path, , symbols] = files[from];
  const innermost = (line) =>
    symbols.filter((row) => row[2] <= line && line <= row[3]).sort((one, other) => other[2] - one[2])[0];
  const places = [...Map.groupBy(lines ?? [], innermost)].map(([row, some]) =>
    h(
      "span",
      row && [h("code", "ht".includes(row[1]) ? row[0] : symbolLink(path, row[0])), " "],
      some.join(", "),
    ),
  );
  return [h("div.block", fileLink(path), places.length && h("p.links.quiet", places)), evidence(kind)];
}

function calleeRow({ f: files }, [, kind, to, name]) {
  const [path] = files[to];
  return [h("div.block", h("code", symbolLink(path, name)), h("p.links.quiet", path)), evidence(kind)];
}
