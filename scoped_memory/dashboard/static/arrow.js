// A curved arrow between two points.

import { svg } from "./dom.js";

const BEND = 0.16;
// Short of the middle, where the label of the arrow back would be too.
const LABEL_AT = 0.38;

/** It always bends to the same hand, so that arrows in both directions do not cover each other. */
export function arrow(from, to, { width = 1.5, tone = "plain", gaps = [0, 0], bounds }) {
  const within = (value, most) => Math.min(Math.max(value, 0), most);
  const control = {
    x: within((from.x + to.x) / 2 + (to.y - from.y) * BEND, bounds.width),
    y: within((from.y + to.y) / 2 - (to.x - from.x) * BEND, bounds.height),
  };
  const size = 5 + width * 1.5;
  const start = toward(from, control, gaps[0]);
  const tip = toward(to, control, gaps[1]);
  const neck = toward(tip, control, size);
  const [dx, dy] = [(tip.y - neck.y) / 2, (neck.x - tip.x) / 2];
  const element = svg(
    `g.arrow.${tone}`,
    svg("path", {
      d: `M${start.x} ${start.y}Q${control.x} ${control.y} ${neck.x} ${neck.y}`,
      "stroke-width": width,
    }),
    svg("polygon", {
      points: `${tip.x},${tip.y} ${neck.x + dx},${neck.y + dy} ${neck.x - dx},${neck.y - dy}`,
    }),
  );
  const along = (axis, t) =>
    (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * tip[axis];
  return { element, labelAt: { x: along("x", LABEL_AT), y: along("y", LABEL_AT) } };
}

function toward(point, other, distance) {
  const share = distance / (Math.hypot(other.x - point.x, other.y - point.y) || 1);
  return { x: point.x + (other.x - point.x) * share, y: point.y + (other.y - point.y) * share };
}
