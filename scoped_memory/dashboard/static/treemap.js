// Cuts a rectangle into tiles. A folder shows what it holds if it has room, and no tile is too small to read.

import { sum } from "./dom.js";
import { childrenOf, nodeOf } from "./project.js";

const GAP = 5;
const HEADING = 25;
const SMALLEST_AREA = 5400;
// Room for each child, on average: less for the folder in view than for those nested in it.
const ROOM_AT_TOP = 11000;
const ROOM_NESTED = 12500;
const FEWEST_TO_OPEN = 4;
const LARGEST_REST = 0.18;
// Names are wide, so tiles aim at this ratio instead of a square.
const ASPECT = 2;

/**
 * The tiles of a folder, parents first: `{node, box, depth, isOpen}`. The first `skip` children are left out.
 * Children that do not fit share one tile, whose node says by its own `skip` where they start.
 */
export function layOut(folder, box, skip = 0, depth = 0) {
  const nodes = fitting(folder, skip, capacity(box, depth ? ROOM_NESTED : ROOM_AT_TOP));
  return squarify(areasOf(nodes, box), box).flatMap((cell, at) => {
    const node = nodes[at];
    const outer = inset(cell, GAP / 2, GAP / 2);
    const inner = inset(outer, HEADING, GAP / 2);
    const isOpen = !node.file && !node.skip && capacity(inner, ROOM_NESTED) >= FEWEST_TO_OPEN;
    return [{ node, box: outer, depth, isOpen }, ...(isOpen ? layOut(node, inner, 0, depth + 1) : [])];
  });
}

const capacity = (box, room) => Math.floor((box.width * box.height) / room);

function inset({ x, y, width, height }, top, side) {
  return { x: x + side, y: y + top, width: width - 2 * side, height: height - top - side };
}

function fitting(folder, skip, room) {
  const children = childrenOf(folder).slice(skip);
  const kept = Math.max(1, room - 1);
  if (children.length <= kept + 1) return children;
  const rest = children.slice(kept);
  const files = rest.flatMap((node) => node.files);
  return [
    ...children.slice(0, kept),
    nodeOf(`${rest.length} more`, folder.path, files, { skip: skip + kept }),
  ];
}

function areasOf(nodes, box) {
  const total = box.width * box.height;
  const named = sum(nodes.filter((node) => !node.skip).map((node) => node.weight));
  const weights = nodes.map((node) =>
    node.skip ? Math.min(node.weight, named * LARGEST_REST) : node.weight,
  );
  const floor = Math.min(SMALLEST_AREA, total / nodes.length);
  const spare = (total - floor * nodes.length) / sum(weights);
  return weights.map((weight) => floor + weight * spare);
}

/** Lays strips along the shorter side, each for as long as another cell improves its worst shape. */
function squarify(areas, box) {
  const cells = [];
  let { x, y, width, height } = box;
  while (cells.length < areas.length) {
    const isColumn = width / ASPECT >= height;
    const side = isColumn ? height : width;
    const strip = (length) => areas.slice(cells.length, cells.length + length);
    const worst = (some) => {
      const thickness = sum(some) / side;
      const ratios = some.map((area) => (isColumn ? thickness ** 2 / area : area / thickness ** 2) / ASPECT);
      return Math.max(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
    };
    let length = 1;
    while (cells.length + length < areas.length && worst(strip(length + 1)) <= worst(strip(length)))
      length += 1;
    const thickness = sum(strip(length)) / side;
    let along = 0;
    for (const area of strip(length)) {
      const extent = area / thickness;
      cells.push(
        isColumn
          ? { x, y: y + along, width: thickness, height: extent }
          : { x: x + along, y, width: extent, height: thickness },
      );
      along += extent;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return cells;
}
