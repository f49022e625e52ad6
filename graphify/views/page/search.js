// Finds items by name. The query is plain words, never a pattern.

const MOST_RESULTS = 40;
let searchable = null;

// Folds text so that `get_item`, `getItem` and `get item` are alike.
const squeezed = (text) => text.replace(/[\s_-]+/g, "");

function searchIndex() {
  const uses = new Int32Array(parents.length);
  for (const target of targets) uses[target]++;
  const folded = (texts) => texts.map((text) => text.toLowerCase());
  const names = folded(labels);
  return { names, bare: names.map(squeezed), wholes: folded(ids), uses };
}

// Every word must be in the label or the id. The nearer the last is to the label, the better, then the more used.
function matching(query) {
  const { names, bare, wholes, uses } = (searchable ??= searchIndex());
  const text = query.trim().toLowerCase();
  const words = text.split(/[\s.:/]+/).filter(Boolean);
  const [last, joined] = [words.at(-1) ?? text, squeezed(text) || text];
  const found = [];
  for (let item = ROOT + 1; item < names.length; item++) {
    const name = names[item];
    const byWords = name.includes(last) && words.every((word) => name.includes(word) || wholes[item].includes(word));
    if (!byWords && !bare[item].includes(joined) && wholes[item] !== text) continue;
    const nearness = [
      name === text || wholes[item] === text,
      bare[item] === joined || (name === last && wholes[item].endsWith(text)),
      bare[item].startsWith(joined),
      name.startsWith(last),
      true,
    ];
    found.push({ item, rank: nearness.indexOf(true) + (isExternal(item) ? nearness.length : 0) });
  }
  found.sort((one, other) => one.rank - other.rank || uses[other.item] - uses[one.item]);
  return found.map(({ item }) => item);
}

function listResults(open) {
  byId("results").hidden = !open;
  byId("search").setAttribute("aria-expanded", open);
}

function markResult(option) {
  byId("results").querySelector("[aria-selected=true]")?.removeAttribute("aria-selected");
  option.setAttribute("aria-selected", "true");
  option.scrollIntoView({ block: "nearest" });
  byId("search").setAttribute("aria-activedescendant", option.id);
}

function search() {
  const query = byId("search").value;
  listResults(Boolean(query.trim()));
  if (!query.trim()) return byId("results").replaceChildren();
  const found = matching(query);
  const options = found.slice(0, MOST_RESULTS).map((item) =>
    row("li", item, { id: `result-${item}`, role: "option", aside: kindOf(item), note: noteOf(item) }),
  );
  const cut = found.length - options.length;
  const note = cut ? `and ${number(cut)} more` : found.length ? "" : "No name matches.";
  byId("results").replaceChildren(...options, note && html("li", { class: "note" }, note));
  if (options.length) markResult(options[0]);
}

function onSearchKey(event) {
  const marked = byId("results").querySelector("[aria-selected=true]");
  const next = { ArrowDown: marked?.nextElementSibling, ArrowUp: marked?.previousElementSibling }[event.key];
  if (event.isComposing) return;
  if (next?.id) markResult(next);
  else if (event.key === "Enter") marked?.click();
  else if (event.key === "Escape") event.target.blur();
  else return;
  event.preventDefault();
}

filled(byId("search"), { input: search, focus: search, blur: () => listResults(false), keydown: onSearchKey }, []);
// A press on a result must not close the list before the click.
byId("results").addEventListener("mousedown", (event) => event.preventDefault());
