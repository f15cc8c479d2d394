// The project's files as a tree of folders, and their imports summed between any parts of it.

import { ask } from "./api.js";
import { sum } from "./dom.js";

// Tests and data often outweigh the source, which is what people come to see.
const KIND_WEIGHTS = { source: 1, test: 0.3, other: 0.15 };
let loading = null;
let last = {};

/** Asks again each time. The same object comes back for as long as nothing has changed. */
export function loadProject() {
  loading ??= ask("map")
    .then((data) => {
      const text = JSON.stringify(data);
      if (text !== last.text) last = { text, project: projectOf(data) };
      dispatchEvent(new CustomEvent("project", { detail: last.project }));
      return last.project;
    })
    .finally(() => (loading = null));
  return loading;
}

function projectOf(data) {
  const changes = new Map(data.changed);
  const files = data.paths.map((path, at) => ({
    path,
    kind: data.kinds[at],
    change: changes.get(path),
    importers: [],
  }));
  files.forEach((file, at) => {
    file.imports = data.imports[at].map((target) => files[target]);
    for (const target of file.imports) target.importers.push(file);
  });
  // A small file that many import deserves its name on the map too.
  files.forEach((file, at) => {
    file.weight =
      (Math.sqrt(data.sizes[at] + 4) + 4 * Math.sqrt(file.importers.length)) * KIND_WEIGHTS[file.kind];
  });
  const byPath = new Map(files.map((file) => [file.path, file]));
  const cycles = data.cycles.map((group) => ({
    files: group.files.map((path) => byPath.get(path)),
    example: group.cycle.map((path) => byPath.get(path)),
  }));
  for (const cycle of cycles) for (const file of cycle.files) file.cycle = cycle;
  return { ...data, files, byPath, cycles };
}

export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const isInside = (path, folder) => !folder || path.startsWith(`${folder}/`);

/** A node has a name, a path, its files and their weight; a file's also has `file`. */
export function nodeOf(name, path, files, more = {}) {
  return { name, path, files, weight: sum(files.map((file) => file.weight)), ...more };
}

/** What a folder holds, heaviest first. A chain of lone folders, as in `src/main/java`, is one node. */
export function childrenOf(folder) {
  const start = folder.path ? folder.path.length + 1 : 0;
  const groups = Map.groupBy(folder.files, (file) => file.path.slice(start).split("/", 1)[0]);
  const nodes = [...groups].map(([name, files]) => {
    if (files[0].path.length === start + name.length)
      return nodeOf(name, files[0].path, files, { file: files[0] });
    let path = folderOf(files[0].path);
    for (const file of files) while (!isInside(file.path, path)) path = folderOf(path);
    return nodeOf(path.slice(start), path, files);
  });
  return nodes.sort((one, other) => other.weight - one.weight);
}

/** How many imports lead from (`imports`) or to (`importers`) the files, by where the other end is. */
export function tally(files, direction, placeOf) {
  const counts = new Map();
  for (const file of files) {
    for (const other of file[direction]) {
      const place = placeOf(other);
      if (place) counts.set(place, (counts.get(place) ?? 0) + 1);
    }
  }
  return [...counts].sort((one, other) => other[1] - one[1]);
}
