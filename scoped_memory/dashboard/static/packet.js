// The parts of an SMC/1 packet that several views show.

import { badge, breakable, h, number } from "./dom.js";
import { address } from "./route.js";

const FLAGS = {
  t: ["test"],
  m: ["manifest"],
  d: ["doc"],
  c: ["config"],
  g: ["generated"],
  v: ["vendored"],
  M: ["modified", "changed"],
  A: ["new", "changed"],
  "!": ["partly parsed", "changed"],
};
const KINDS = {
  c: "class",
  i: "interface",
  e: "enum",
  f: "function",
  m: "method",
  v: "value",
  n: "module",
  t: "test",
  h: "heading",
};

export const flagBadges = (flags) => [...flags].map((flag) => FLAGS[flag] && badge(...FLAGS[flag]));
export const fileLink = (path) => h("a.path", { href: address("map", { file: path }) }, pathText(path));
export const lineRange = (first, last) => (last > first ? `${first}–${last}` : String(first));

export function pathText(path) {
  const start = path.lastIndexOf("/") + 1;
  return [start && h("span.quiet", breakable(path.slice(0, start))), path.slice(start)];
}

export function symbolLink(path, name, text = name) {
  return h("a.symbol", { href: address("symbol", { name: `${path}::${name}` }) }, text);
}

/** With `nested`, a member is indented instead of repeating its owner's name. */
export function definitionRow(path, [name, kind, first, last, signature], { nested = false } = {}) {
  const isProse = "ht".includes(kind);
  const names = nested && !isProse ? name.split(".") : [name];
  const gap = /^\w/.test(signature ?? "") ? " " : "";
  return h(
    "span.definition",
    {
      title: `${KINDS[kind] ?? kind} ${name}${gap}${signature ?? ""}`,
      style: { "--depth": names.length - 1 },
    },
    h(`span.kind.kind-${kind in KINDS ? kind : "v"}`, kind),
    h(
      "code",
      isProse ? name : symbolLink(path, name, names.at(-1)),
      signature && h("span.quiet", gap, signature),
    ),
    h("span.lines.quiet", lineRange(first, last)),
  );
}

export function warnings(packet) {
  return (packet.w ?? []).map(([code, detail]) =>
    h("p.notice", h("strong", code.replace("_", " ")), ": ", detail),
  );
}

export function leftOut(counts) {
  const parts = Object.entries(counts ?? {}).map(([kind, total]) => `${number(total)} ${kind}`);
  return parts.length ? `Left out: ${parts.join(", ")}.` : "";
}
