// Draws one level of the map: its tiles, and over them the imports summed between the tiles in view.

import { arrow } from "./arrow.js";
import { badge, breakable, count, fill, h, number, sum, svg } from "./dom.js";
import { tally } from "./project.js";

const AREA_PER_ARROW_AT_REST = 55_000;
const FEWEST_ARROWS_AT_REST = 5;
// Otherwise all of them would point at the utilities.
const ARROWS_AT_REST_PER_TARGET = 3;
const ARROWS_EACH_WAY = 8;
const TWO_LINES = 46;
const LARGE = { width: 200, height: 130 };

/** Returns the layer, with `light(files)`, `lightCycle(cycle)` and `rest()` to choose which imports show. */
export function drawTiles(tiles, bounds, hrefOf) {
  const places = tiles.filter((tile) => !tile.isOpen);
  const placeOf = new Map(places.flatMap((tile) => tile.node.files.map((file) => [file, tile])));
  const arrows = svg("svg.arrows", { "aria-hidden": "true" });
  for (const tile of tiles) tile.element = tileElement(tile, hrefOf(tile.node));
  const element = h(
    "div.layer",
    tiles.map((tile) => tile.element),
    arrows,
  );

  function show(links, tones) {
    const most = Math.max(4, ...links.map((link) => link.imports));
    const drawn = links.map(({ from, to, imports, tone }) => {
      const width = 1 + 2.5 * (imports / most);
      return arrow(anchor(from.box), anchor(to.box), { width, tone, gaps: [3, 8], bounds }).element;
    });
    const ends = [...new Set(links.flatMap(({ from, to }) => [from, to]))].map((tile) => anchor(tile.box));
    fill(
      arrows,
      drawn.reverse(),
      ends.map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 3.5 })),
    );
    for (const tile of places) tile.element.dataset.light = tones ? (tones.get(tile) ?? "dim") : "";
  }

  // Tests import everything, so at rest they would hide the shape of the source.
  const between = places
    .flatMap((from) => {
      const files = from.node.files.filter((file) => file.kind !== "test");
      return tally(files, "imports", (file) => placeOf.get(file)).map(([to, imports]) => ({
        from,
        to,
        imports,
      }));
    })
    .filter(({ from, to }) => from !== to && !from.node.skip && !to.node.skip)
    .sort(byStrength);
  const strongest = [...Map.groupBy(between, (link) => link.to).values()]
    .flatMap((links) => links.slice(0, ARROWS_AT_REST_PER_TARGET))
    .sort(byStrength)
    .slice(0, Math.max(FEWEST_ARROWS_AT_REST, (bounds.width * bounds.height) / AREA_PER_ARROW_AT_REST));

  function light(files) {
    const own = new Set(files.map((file) => placeOf.get(file)).filter(Boolean));
    const elsewhere = (file) => !own.has(placeOf.get(file)) && placeOf.get(file);
    const [outward, inward] = ["imports", "importers"].map((direction) => tally(files, direction, elsewhere));
    const tones = new Map([...own].map((tile) => [tile, "self"]));
    for (const [tile] of outward) tones.set(tile, "out");
    for (const [tile] of inward) tones.set(tile, tones.has(tile) ? "both" : "in");
    const [self] = own;
    const links = [
      ...outward.slice(0, ARROWS_EACH_WAY).map(([to, imports]) => ({ from: self, to, imports, tone: "out" })),
      ...inward.slice(0, ARROWS_EACH_WAY).map(([from, imports]) => ({ from, to: self, imports, tone: "in" })),
    ];
    show(own.size === 1 ? links : [], tones);
  }

  function lightCycle(cycle) {
    const stops = cycle.example.map((file) => placeOf.get(file));
    const links = stops.slice(1).map((to, at) => ({ from: stops[at], to, imports: 1, tone: "cycle" }));
    const tones = new Map(cycle.files.map((file) => [placeOf.get(file), "cycle"]));
    show(
      links.filter(({ from, to }) => from && to && from !== to),
      tones,
    );
  }

  return { element, tiles, light, lightCycle, rest: () => show(strongest, null) };
}

const byStrength = (one, other) => other.imports - one.imports;

/** Below and to the right of the middle, clear of the name. */
const anchor = ({ x, y, width, height }) => ({ x: x + width * 0.62, y: y + height * 0.66 });

function tileElement({ node, box, depth, isOpen }, href) {
  const inCycles = node.files.filter((file) => file.cycle).length;
  const changed = node.files.filter((file) => file.change).length;
  const facts = [
    node.skip ? node.name : node.path,
    !node.file && count(node.files.length, "file"),
    inCycles && (node.file ? "in an import cycle" : `${number(inCycles)} in import cycles`),
    changed && (node.file ? "changed" : `${number(changed)} changed`),
  ];
  const mark = (sign, total, tone) => !isOpen && total && badge(node.file ? sign : `${sign} ${total}`, tone);
  const label = facts.filter(Boolean).join(", ");
  const shape = isOpen ? "open" : node.file ? "file" : node.skip ? "rest" : "folder";
  return h(
    `a.tile.${shape}.${mainKind(node)}.${sizeOf(box)}`,
    {
      href,
      tabindex: -1,
      "aria-label": label,
      title: label,
      "data-depth": depth % 2,
      "data-changed": changed > 0 && !isOpen,
      style: { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` },
    },
    h("span.name", breakable(node.file || node.skip ? node.name : `${node.name}/`)),
    h(
      "span.marks",
      mark("●", changed, "changed"),
      mark("↻", inCycles, "cycle"),
      !node.file && h("span.quiet", count(node.files.length, "file")),
    ),
  );
}

function sizeOf({ width, height }) {
  if (height < TWO_LINES) return "low";
  return width > LARGE.width && height > LARGE.height ? "large" : "medium";
}

function mainKind(node) {
  const weight = (kind) => sum(node.files.filter((file) => file.kind === kind).map((file) => file.weight));
  return ["source", "test", "other"].sort((one, other) => weight(other) - weight(one))[0];
}
