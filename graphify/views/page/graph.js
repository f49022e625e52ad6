// The embedded graph. Items are numbered depth first, so all that lies inside an item is a run of numbers.

const data = JSON.parse(document.getElementById("data").textContent);
const { parents, labels } = data.items;
const { sources, targets } = data.edges;
const ROOT = 0;
const CHANGES = ["", "added", "removed", "changed"];

const kindOf = (item) => data.kinds[data.items.kinds[item]];
const relationOf = (edge) => data.relations[data.edges.relations[edge]];
const isFolder = (item) => kindOf(item) === "folder" || kindOf(item) === "group";
const isMissing = (item) => kindOf(item) === "placeholder";
const isFile = (item) => item !== ROOT && data.items.lines[item] > 0 && isFolder(parents[item]);

const ids = [];
data.items.ids.forEach((id, item) => ids.push((id[0] === "+" ? ids[parents[item]] : "") + id.slice(1)));

// For each item, the number of the first item that is not inside it.
const ends = Int32Array.from(parents, (_, item) => item + 1);
for (let item = parents.length - 1; item > ROOT; item--) {
  ends[parents[item]] = Math.max(ends[parents[item]], ends[item]);
}

const holds = (outer, item) => outer <= item && item < ends[outer];
const opens = (item) => ends[item] > item + 1;

function childrenOf(item) {
  const found = [];
  for (let child = item + 1; child < ends[item]; child = ends[child]) found.push(child);
  return found;
}

function trailTo(item) {
  const trail = [item];
  while (trail[0] !== ROOT) trail.unshift(parents[trail[0]]);
  return trail;
}

// Gives a function that tells at once how many items pass the test, of an item and all inside it.
function counter(test) {
  const before = new Int32Array(parents.length + 1);
  for (let item = 0; item < parents.length; item++) before[item + 1] = before[item] + (test(item) ? 1 : 0);
  return (item) => before[ends[item]] - before[item];
}

const filesIn = counter(isFile);
const nodesIn = counter((item) => !isFolder(item));
const missingIn = counter((item) => isMissing(item) && CHANGES[data.items.changes[item]] !== "removed");
const externalsIn = counter((item) => kindOf(item) === "external");
const isExternal = (item) => externalsIn(item) > 0 && externalsIn(item) === nodesIn(item);
const changesIn = Object.fromEntries(
  CHANGES.slice(1).map((change) => [change, counter((item) => CHANGES[data.items.changes[item]] === change)]),
);

// An item that is the same itself counts as changed when something inside it is not.
function changeOf(item) {
  const own = CHANGES[data.items.changes[item]];
  const inside = CHANGES.slice(1).filter((change) => changesIn[change](item));
  if (own || !inside.length) return own;
  return changesIn[inside[0]](item) === nodesIn(item) ? inside[0] : "changed";
}

function changeOfEdges(edges) {
  const first = data.edges.changes[edges[0]];
  return edges.every((edge) => data.edges.changes[edge] === first) ? CHANGES[first] : "changed";
}

function fileOf(item) {
  while (item !== ROOT && !isFolder(parents[item])) item = parents[item];
  return item;
}

function placeOf(item, line = data.items.lines[item]) {
  const path = data.paths[fileOf(item)] ?? ids[fileOf(item)];
  return line ? `${path}:${line}` : ids[item];
}

// Returns `Engine.run` for a method, and the label for anything else.
function nameOf(item) {
  const nested = item !== ROOT && fileOf(item) !== item && fileOf(item) !== parents[item];
  return nested && kindOf(item) !== "section" ? `${labels[parents[item]]}.${labels[item]}` : labels[item];
}
