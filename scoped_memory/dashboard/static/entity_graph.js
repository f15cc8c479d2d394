// Draws entities and their relations. Nothing is random, so the same graph always looks the same.

import { arrow } from "./arrow.js";
import { colour, count, svg } from "./dom.js";

const SPACING = 105;
const STEPS = 300;
const GRAVITY = 0.9;
// Names are wide, so the picture is too.
const STRETCH = 1.5;
const SMALLEST = { width: 760, height: 380 };
const MARGIN = { x: 100, y: 50 };
const LONGEST_NAME = 24;
const MOST_LABELLED = 30;

export function entityGraph({ entities, relations }, chosen, hrefOf) {
  const nodes = new Map(entities.map((entity) => [entity.key, { entity }]));
  const links = relations.map((one) => ({ ...one, from: nodes.get(one.subject), to: nodes.get(one.object) }));
  spread([...nodes.values()], links);
  const bounds = frame([...nodes.values()]);
  const types = [...new Set(entities.map((entity) => entity.type))].filter(Boolean).sort();
  const radius = ({ entity }) => Math.min(16, 5 + 2 * Math.sqrt(entity.memories));

  const drawLinks = (same) => {
    const [{ from, to }] = same;
    const text = same.map((link) => link.predicate.replaceAll("_", " ")).join(", ");
    const gaps = [radius(from) + 3, radius(to) + 4];
    const { element, middle } = arrow(from, to, { gaps, bounds });
    const isLabelled = links.length <= MOST_LABELLED || [from, to].some((end) => end.entity.key === chosen);
    return svg(
      "g",
      svg("title", text),
      element,
      isLabelled && svg("text.predicate", middle, shortened(text)),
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
        fill: colour(types.indexOf(type) + 1),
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
  for (const node of nodes) node.x *= STRETCH;
}

/** Moves the nodes to the middle of a picture that holds them all, and gives its size. */
function frame(nodes) {
  const fit = (axis, smallest) => {
    const places = nodes.map((node) => node[axis]);
    const [low, high] = [Math.min(...places), Math.max(...places)];
    const size = Math.max(smallest, high - low + 2 * MARGIN[axis]);
    for (const node of nodes) node[axis] += (size - high - low) / 2;
    return size;
  };
  return { width: fit("x", SMALLEST.width), height: fit("y", SMALLEST.height) };
}
