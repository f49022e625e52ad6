// Where the reader is, and how they move. The place is kept in the address, so Back and bookmarks work.

const LOOSE_BOXES = 300;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const filters = { hidden: new Set(), externals: false, onlyChanges: false, everything: false };
const place = { scope: ROOT, selected: null, mostLoose: LOOSE_BOXES };

const selectedBox = () => drawn.boxes.find((box) => box.element.classList.contains("selected"));

function render() {
  const { scope, selected } = place;
  const level = levelOf(scope, { ...filters, externals: filters.externals || isExternal(scope) });
  const wanted = level.inside.findIndex((box) => box.item === selected);
  draw(level, filters.everything, Math.max(place.mostLoose, wanted + 1));
  const crumb = (item) => html("button", { click: () => go(item) }, labels[item]);
  byId("trail").replaceChildren(...trailTo(scope).flatMap((item) => [span("", "/"), crumb(item)]).slice(1));
  byId("up").disabled = scope === ROOT;
  document.title = `${scope === ROOT ? labels[ROOT] : ids[scope]} · graphify`;
  if (wanted >= 0) select(level.inside[wanted]);
  else showItem(selected ?? scope);
}

function select(box) {
  place.selected = box?.item ?? null;
  selectedBox()?.element.classList.remove("selected");
  box?.element.classList.add("selected");
  light(box);
  showItem(place.selected ?? place.scope);
}

function arrive(scope, selected) {
  Object.assign(place, { scope, selected, mostLoose: LOOSE_BOXES });
  render();
  byId("stage").scrollTo(0, 0);
  byId("search").blur();
  selectedBox()?.element.focus();
}

function go(scope, selected = null) {
  const address = new URLSearchParams({ in: ids[scope], ...(selected !== null && { at: ids[selected] }) });
  arrive(scope, selected);
  if (location.hash !== `#${address}`) history.pushState(null, "", `#${address}`);
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [scope, selected] = ["in", "at"].map((name) => ids.indexOf(address.get(name)));
  const top = childrenOf(ROOT).filter((item) => !isExternal(item));
  const start = top.length === 1 && isFolder(top[0]) ? top[0] : ROOT;
  arrive(scope < 0 ? start : scope, selected < 0 ? null : selected);
}

const reveal = (item) => go(parents[item], item);
const goUp = () => place.scope !== ROOT && reveal(place.scope);

function activate(box, selectOnly) {
  if (selectOnly || box.own || (box.side === "inside" && !opens(box.item))) select(box);
  else if (opens(box.item) && !holds(box.item, place.scope)) go(box.item);
  else reveal(box.item);
}

function showMoreBoxes() {
  place.mostLoose = drawn.boxes.length * 3;
  render();
}

function step(dx, dy) {
  const from = selectedBox();
  const box = from ? neighbour(from, dx, dy) : drawn.boxes.find((each) => each.side === "inside");
  if (!box) return;
  box.element.focus();
  if (selectedBox() !== box) select(box);
}

function onKey(event) {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") byId("search").select();
  else if (event.key === "Escape" && place.selected !== null) select(undefined);
  else if (event.key === "Backspace" || event.key === "Escape") goUp();
  else if (event.key in STEPS && !byId("panel").contains(event.target)) step(...STEPS[event.key]);
  else return;
  event.preventDefault();
}

function checkbox(name, checked, set) {
  const change = ({ target }) => {
    set(target.checked);
    render();
  };
  return html("label", {}, Object.assign(html("input", { type: "checkbox", change }), { checked }), name);
}

function addFilters() {
  const relation = (name, code) => checkbox(spoken(name), true, (on) => filters.hidden[on ? "delete" : "add"](code));
  const option = (name, key) => checkbox(name, false, (on) => (filters[key] = on));
  byId("relations").append(...data.relations.map(relation));
  filled(byId("options"), {}, [
    data.base !== null && option("only changes", "onlyChanges"),
    externalsIn(ROOT) && option("externals", "externals"),
    option("more arrows", "everything"),
  ]);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

byId("up").addEventListener("click", goUp);
byId("theme").addEventListener("click", switchTheme);
byId("stage").addEventListener("click", ({ target }) => target.closest(".box, .arrow") || select(undefined));
addEventListener("keydown", onKey);
addEventListener("popstate", followAddress);
addEventListener("resize", render);
document.body.classList.toggle("compared", data.base !== null);
addFilters();
followAddress();
