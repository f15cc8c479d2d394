// Draws entities and their relations. Nothing is random, so the same graph always looks the same.

import { arrow } from "./arrow.js";
import { count, svg } from "./dom.js";
import { Palette } from "./palette.js";

const SPACING = 125;
const STEPS = 300;
const GRAVITY = 0.9;
// Places are scaled to this width, and text is not.
const WIDTH = 880;
const LARGEST_STRETCH = 2;
const LOWEST = 380;
const MARGIN = { x: 90, y: 50 };
const NAME_HEIGHT = 18;
const LETTER_WIDTH = 7.5;
// As a share of the arrow.
const LONGEST_GAP = 0.35;
const LONGEST_NAME = 28;
const MOST_LABELLED = 30;
const palette = new Palette();

export function entityGraph({ entities, relations }, chosen, hrefOf) {
  const nodes = new Map(entities.map((entity) => [entity.key, { entity }]));
  const links = relations.map((one) => ({ ...one, from: nodes.get(one.subject), to: nodes.get(one.object) }));
  spread([...nodes.values()], links);
  const bounds = frame([...nodes.values()]);
  const radius = ({ entity }) => Math.min(16, 5 + 2 * Math.sqrt(entity.memories));

  const drawLinks = (same) => {
    const [{ from, to }] = same;
    const text = same.map((link) => link.predicate.replaceAll("_", " ")).join(", ");
    // A name stands below its node, so an arrow on that side stops short of it.
    const gap = (end, other) => {
      const [across, down] = [Math.abs(other.x - end.x), other.y - end.y];
      const beside = radius(end) + 4;
      if (down < across / 4) return beside;
      const pastName = Math.min((beside + NAME_HEIGHT) / down, halfWidth(end) / across, LONGEST_GAP);
      return Math.max(beside, pastName * Math.hypot(across, down));
    };
    const gaps = [gap(from, to), gap(to, from)];
    const { element, labelAt } = arrow(from, to, { gaps, bounds });
    const isLabelled = links.length <= MOST_LABELLED || [from, to].some((end) => end.entity.key === chosen);
    return svg(
      "g",
      svg("title", text),
      element,
      isLabelled && svg("text.predicate", labelAt, shortened(text)),
    );
  };
  const drawNode = (node) => {
    const { key, name, type, memories } = node.entity;
    return svg(
      "a.entity",
      { href: hrefOf(key), "aria-current": key === chosen && "true", "aria-label": name },
      svg("title", [name, type, count(memories, "memory", "memories")].filter(Boolean).join(", ")),
      svg("circle", {
        cx: node.x,
        cy: node.y,
        r: radius(node),
        fill: palette.colourOf(type),
      }),
      svg("text", { x: node.x, y: node.y + radius(node) + 15 }, shortened(name)),
    );
  };
  const pairs = Map.groupBy(links, (link) => `${link.subject}\0${link.object}`);
  return svg(
    "svg.graph",
    { viewBox: `0 0 ${bounds.width} ${bounds.height}`, role: "group", "aria-label": "Entity graph" },
    [...pairs.values()].map(drawLinks),
    [...nodes.values()].map(drawNode),
  );
}

function shortened(text) {
  const letters = [...text];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : text;
}

/** All nodes push each other away, links pull, and the steps get ever smaller. */
function spread(nodes, links) {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  nodes.forEach((node, at) => {
    node.x = SPACING * Math.sqrt(at) * Math.cos(at * goldenAngle);
    node.y = SPACING * Math.sqrt(at) * Math.sin(at * goldenAngle);
  });
  const pull = (one, other, strength) => {
    const [dx, dy] = [other.x - one.x, other.y - one.y];
    const factor = strength(Math.hypot(dx, dy) || 1);
    [one.dx, one.dy] = [one.dx + dx * factor, one.dy + dy * factor];
    [other.dx, other.dy] = [other.dx - dx * factor, other.dy - dy * factor];
  };
  for (let step = STEPS; step; step -= 1) {
    for (const node of nodes) [node.dx, node.dy] = [-node.x * GRAVITY, -node.y * GRAVITY];
    nodes.forEach((node, at) => {
      for (const other of nodes.slice(at + 1)) pull(node, other, (distance) => -((SPACING / distance) ** 2));
    });
    for (const { from, to } of links) pull(from, to, (distance) => distance / SPACING);
    for (const node of nodes) {
      const share = Math.min(1, (SPACING * (step / STEPS) ** 2) / (Math.hypot(node.dx, node.dy) || 1));
      [node.x, node.y] = [node.x + node.dx * share, node.y + node.dy * share];
    }
  }
}

/** Moves the nodes into the picture, and gives its size. */
function frame(nodes) {
  const extent = (axis) => [Math.min, Math.max].map((end) => end(...nodes.map((node) => node[axis])));
  const [left, right] = extent("x");
  const stretch = Math.min(LARGEST_STRETCH, (WIDTH - 2 * MARGIN.x) / (right - left));
  for (const node of nodes) node.x = WIDTH / 2 + (node.x - (left + right) / 2) * stretch;
  untangleNames(nodes);
  const [top, bottom] = extent("y");
  const height = Math.max(LOWEST, bottom - top + 2 * MARGIN.y);
  for (const node of nodes) node.y += (height - top - bottom) / 2;
  return { width: WIDTH, height };
}

const halfWidth = (node) => (shortened(node.entity.name).length * LETTER_WIDTH) / 2;

/** From the top down, a node whose name would touch another's moves below it. */
function untangleNames(nodes) {
  const downwards = nodes.toSorted((one, other) => one.y - other.y);
  downwards.forEach((node, at) => {
    for (const above of downwards.slice(0, at)) {
      const isInLine = Math.abs(node.x - above.x) < halfWidth(node) + halfWidth(above);
      if (isInLine) node.y = Math.max(node.y, above.y + 2.5 * NAME_HEIGHT);
    }
  });
}
