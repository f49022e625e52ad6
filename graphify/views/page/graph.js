// The embedded graph. Items are numbered depth first, so all that lies inside an item is a run of numbers.

const data = JSON.parse(document.getElementById("data").textContent);
const { parents, labels } = data.items;
const { sources, targets } = data.edges;
const ROOT = 0;
// The last mark is for what was removed and is still referred to.
const CHANGES = ["", "added", "removed", "changed", "removed"];
const GONE = CHANGES.indexOf("removed");
const BROKEN_LINK = "broken link";
labels[ROOT] ||= folderOfPage().split("/").at(-1) || "project";

const kindOf = (item) => data.kinds[data.items.kinds[item]];
const relationOf = (edge) => data.relations[data.edges.relations[edge]];
const isFolder = (item) => kindOf(item) === "folder" || kindOf(item) === "group";
const isMissing = (item) => kindOf(item) === "placeholder";
const isGone = (item) => data.items.changes[item] === GONE;
const linesOf = (edge) => [data.edges.lines[edge]].flat();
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

function inside(item, test) {
  const found = [];
  for (let inner = item + 1; inner < ends[item]; inner++) if (test(inner)) found.push(inner);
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
// A missing module counts once, whatever names are asked of it.
const countsAsMissing = (item) => isMissing(item) && !isGone(item) && (!isMissing(parents[item]) || isGone(parents[item]));
const missingIn = counter(countsAsMissing);
const brokenLinksIn = counter((item) => kindOf(item) === BROKEN_LINK);
const isBrokenLink = (item) => item !== ROOT && brokenLinksIn(item) > 0;
const externalsIn = counter((item) => kindOf(item) === "external");
const isExternal = (item) => externalsIn(item) > 0 && externalsIn(item) === nodesIn(item);
const changesIn = Object.fromEntries(
  ["added", "removed", "changed"].map((change) => [change, counter((item) => CHANGES[data.items.changes[item]] === change)]),
);

// An item that is the same itself counts as changed when something inside it is not.
function changeOf(item) {
  const own = CHANGES[data.items.changes[item]];
  const inner = Object.keys(changesIn).filter((change) => changesIn[change](item));
  if (own || !inner.length) return own;
  return changesIn[inner[0]](item) === nodesIn(item) ? inner[0] : "changed";
}

function changeOfEdges(edges) {
  const first = data.edges.changes[edges[0]];
  return edges.every((edge) => data.edges.changes[edge] === first) ? CHANGES[first] : "changed";
}

function fileOf(item) {
  while (item !== ROOT && !isFolder(parents[item])) item = parents[item];
  return item;
}

const pathOf = (item) => data.paths[fileOf(item)] ?? ids[fileOf(item)];
// In a notebook, a line is shown as its cell and its line in that cell.
function placeText(path, line) {
  const starts = Object.hasOwn(data.cells, path) ? data.cells[path] : [];
  const cell = starts.filter((start) => start <= line).length;
  return cell ? `${path}:cell ${cell}:${line - starts[cell - 1] || 1}` : `${path}:${line}`;
}
const placeOf = (item, line = data.items.lines[item]) => (line ? placeText(pathOf(item), line) : ids[item]);

const testFiles = new Set(data.tests);
const testsIn = counter((item) => testFiles.has(item));
const isTest = (item) => (isFolder(item) ? testsIn(item) > 0 && testsIn(item) === filesIn(item) : testFiles.has(fileOf(item)));

const siblingLabels = new Map();

function isOverloaded(item) {
  const parent = parents[item];
  if (!siblingLabels.has(parent)) siblingLabels.set(parent, Map.groupBy(childrenOf(parent), (child) => labels[child]));
  return item !== ROOT && siblingLabels.get(parent).get(labels[item]).length > 1;
}

// Returns `Engine.run` for a method, `Engine.run(int)` for an overload, and the label of what is no definition.
function nameOf(item) {
  if (kindOf(item) === "column") return `${labels[parents[item]]}.${labels[item]}`;
  const start = data.items.lines[item] ? ids[item].indexOf("::") : -1;
  if (start < 0) return labels[item];
  const name = ids[item].slice(start + 2);
  return isOverloaded(item) || labels[item].includes("(") ? name : name.replace(/\([^()]*\)$/, "");
}

// Returns the label, or the end of the id if it takes that to tell overloads apart.
function labelOf(item) {
  if (!isOverloaded(item)) return labels[item];
  const [name, outer] = [nameOf(item), `${nameOf(parents[item])}.`];
  return name.startsWith(outer) ? name.slice(outer.length) : name;
}
