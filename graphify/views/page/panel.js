// The details of an item or of a link.

const FIRST_ROWS = 12;
const MORE_ROWS = 200;

function section(title, entries, rowOf) {
  if (!entries.length) return [];
  const from = (start, count) => {
    const left = entries.length - start - count;
    const grow = ({ target }) => {
      const added = from(start + count, MORE_ROWS);
      target.replaceWith(...added);
      added[0].focus();
    };
    const more = left > 0 ? [html("button", { class: "more", click: grow }, `${number(left)} more`)] : [];
    return [...entries.slice(start, start + count).map(rowOf), ...more];
  };
  return [html("h2", {}, `${title} · ${number(entries.length)}`), ...from(0, FIRST_ROWS)];
}

const siteOf = (edge) => placeOf(sources[edge], data.edges.lines[edge]);

function edgeRow(edge, item, name) {
  const change = CHANGES[data.edges.changes[edge]];
  const aside = [change, spoken(relationOf(edge))].join(" ").trim();
  return row("button", item, { name, aside, note: siteOf(edge), "data-change": change });
}

// For a folder or a file, the edges are counted by neighbour. A click on an arrow lists them.
function edgeSection(title, item, near, far) {
  const summed = opens(item) && (isFolder(item) || isFile(item));
  const passing = { ...filters, externals: filters.externals || !summed || isExternal(item) };
  const edges = [];
  for (let edge = 0; edge < sources.length; edge++) {
    if (!holds(item, near[edge]) || (opens(item) && holds(item, far[edge]))) continue;
    if (passes(edge, passing)) edges.push(edge);
  }
  if (!summed) return section(title, edges, (edge) => edgeRow(edge, far[edge]));
  const standIn = standIns(item);
  const counts = new Map();
  for (const other of edges.map((edge) => standIn(far[edge]))) counts.set(other, (counts.get(other) ?? 0) + 1);
  const entries = [...counts].sort((one, other) => other[1] - one[1]);
  return section(title, entries, ([other, count]) => row("button", other, { aside: number(count), note: noteOf(other) }));
}

const noteOf = (item) => (parents[item] === ROOT ? "" : placeOf(item, isFile(item) ? 0 : undefined));

function changedAndMissing(item) {
  const [missing, changed] = [[], []];
  for (let inner = item + 1; inner < ends[item]; inner++) {
    const change = CHANGES[data.items.changes[inner]];
    if (isMissing(inner) && change !== "removed") missing.push(inner);
    // An item that came or went with its parent is not listed by itself.
    const withParent = parents[inner] !== item && change !== "changed" && CHANGES[data.items.changes[parents[inner]]] === change;
    if (change && !withParent && kindOf(inner) !== "external") changed.push(inner);
  }
  const listed = (inner) => row("button", inner, { aside: changeOf(inner), note: noteOf(inner) });
  return [section(`Changed since ${data.base}`, changed, listed), section("Missing", missing, listed)];
}

function mostUsed(item) {
  const users = new Map();
  for (let edge = 0; edge < sources.length; edge++) {
    const target = targets[edge];
    const counts = holds(item, target) && data.items.lines[target] && !isFile(target);
    if (counts && passes(edge, filters)) users.set(target, (users.get(target) ?? 0) + 1);
  }
  const entries = [...users].sort((one, other) => other[1] - one[1]).slice(0, 8);
  const rows = entries.map(([inner, count]) => row("button", inner, { aside: number(count), note: placeOf(inner) }));
  return rows.length ? [html("h2", {}, "Most used"), ...rows] : [];
}

function routesIn(item) {
  const routes = [];
  for (let inner = item + 1; inner < ends[item]; inner++) if (kindOf(inner) === "route") routes.push(inner);
  const pathOf = (route) => labels[route].slice(labels[route].indexOf(" "));
  routes.sort((one, other) => pathOf(one).localeCompare(pathOf(other)));
  return section("Routes", routes, (route) => row("button", route, { note: placeOf(route) }));
}

const unseenLine = (text) => html("p", { class: "unseen" }, text);

// What may use the item with no edge to it.
function unseenUsers(item) {
  const { texts, users } = data.unseen;
  if (!users[item]) return [];
  const [summary, count, places] = users[item];
  const placeRow = ([kind, name, file, line]) => {
    const parts = [span("name", texts[name]), span("aside", spoken(texts[kind])), span("note", `${texts[file]}:${line}`)];
    return html("div", { class: "row place", title: `${texts[name]}\n${texts[file]}:${line}` }, ...parts);
  };
  const left = count - places.length;
  return [
    html("h2", {}, `May be used unseen · ${number(count)}`),
    unseenLine(`Through ${texts[summary]}.`),
    ...places.map(placeRow),
    left > 0 && html("p", { class: "quiet" }, `${number(left)} more; graphify explain --possible lists them.`),
  ];
}

// A folder or a file counts those of all that it holds, as its list of uses does.
function unresolvedCalls(item) {
  let count = 0;
  for (let inner = item; inner < ends[item]; inner++) count += data.unseen.unresolved[inner] ?? 0;
  return count > 0 && unseenLine(`Makes ${counted(count, "unresolved call")}.`);
}

function fillPanel(parts) {
  byId("panel").replaceChildren(...parts.filter(Boolean));
  byId("panel").scrollTop = 0;
}

function showItem(item) {
  const [signature, doc] = [data.items.signatures[item], data.items.docs[item]];
  const facts = [item !== ROOT && kindOf(item) !== "group" && placeOf(item), opens(item) && sizeOf(item)];
  const [changed, missing] = changedAndMissing(item);
  fillPanel([
    html("p", { class: "kind", ...marksOf(item) }, [changeOf(item), kindOf(item)].join(" ").trim()),
    html("h1", {}, nameOf(item)),
    html("p", { class: "quiet" }, facts.filter(Boolean).join(" · ")),
    isMissing(item) && html("p", {}, "The code refers to this, and it is not there."),
    signature && html("pre", {}, signature),
    doc && html("p", {}, doc),
    item === ROOT && data.base !== null && !changeOf(ROOT) && html("p", {}, `No node changed since ${data.base}.`),
    ...(data.unseen.remarks[item] ?? []).map(unseenLine),
    ...changed,
    ...routesIn(item),
    ...edgeSection("Used by", item, targets, sources),
    ...unseenUsers(item),
    ...edgeSection("Uses", item, sources, targets),
    unresolvedCalls(item),
    ...(isFolder(item) ? mostUsed(item) : []),
    ...missing,
  ]);
}

function showLink({ from, to, forth, back }) {
  const listed = (edge) => edgeRow(edge, sources[edge], `${labels[sources[edge]]} → ${labels[targets[edge]]}`);
  const changedFirst = (edges) => edges.toSorted((one, other) => data.edges.changes[other] - data.edges.changes[one]);
  fillPanel([
    html("p", { class: "kind" }, "dependency"),
    html("h1", {}, `${labels[from.item]} ${back.length ? "⇄" : "→"} ${labels[to.item]}`),
    ...section(`From ${labels[from.item]}`, changedFirst(forth), listed),
    ...section(`From ${labels[to.item]}`, changedFirst(back), listed),
  ]);
}
