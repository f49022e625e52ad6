// Puts boxes in rows so that arrows point down, and threads long arrows between the boxes that they pass.

const BOX_HEIGHT = 42;
const GAP = 16;
const THREAD_GAP = 10;
const MARGIN = 24;
const SWEEPS = 12;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const rowWidth = (row) => sum(row.map((box) => box.width + GAP)) - GAP;

// Orders users before what they use. Within a cycle, the box that uses most and is used least goes first.
function dependencyOrder(boxes) {
  const left = new Set(boxes);
  const [first, last] = [[], []];
  const pull = (box, end) =>
    sum(box.links.filter((link) => link[end] === box && left.has(link.from) && left.has(link.to))
      .map((link) => link.forth.length));
  while (left.size) {
    const scored = [...left].map((box) => ({ box, out: pull(box, "from"), in: pull(box, "to") }));
    const sink = scored.findLast((each) => !each.out);
    const share = (each) => each.out / (each.out + each.in);
    const next = sink ?? scored.reduce((best, each) => (share(each) > share(best) ? each : best));
    left.delete(next.box);
    (sink ? last : first).push(next.box);
  }
  return first.concat(last.reverse());
}

function rankedRows(boxes, links, width) {
  const order = dependencyOrder(boxes);
  const rows = [];
  const rank = new Map();
  const fits = (box, at) => !rows[at]?.length || rowWidth([...rows[at], box]) <= width;
  const put = (box, at) => {
    (rows[at] ??= []).push(box);
    rank.set(box, at);
  };
  const ranksNear = (box) =>
    links.filter((link) => link.from === box || link.to === box)
      .map((link) => rank.get(link.from === box ? link.to : link.from)).filter((at) => at !== undefined);
  for (const box of order) {
    let at = Math.max(-1, ...ranksNear(box)) + 1;
    while (!fits(box, at)) at++;
    put(box, at);
  }
  // A box with more arrows below than above sinks towards them, which shortens the arrows.
  for (const box of order.toReversed()) {
    const [own, near] = [rank.get(box), ranksNear(box)];
    const lower = near.filter((at) => at > own);
    if (lower.length * 2 <= near.length) continue;
    let at = Math.min(...lower) - 1;
    while (at > own && !fits(box, at)) at--;
    rows[own].splice(rows[own].indexOf(box), 1);
    put(box, at);
  }
  return rows.filter((row) => row.length);
}

// Gives each link a `route`: its boxes from the top down, with a stop of no width in each row between.
// The long links of a busy box share their stops, and so run as one trunk.
function thread(rows, links) {
  rows.forEach((row, rank) => row.forEach((box) => Object.assign(box, { rank, ups: [], downs: [], stops: [] })));
  const spans = links.map((link) => [link.from, link.to].sort((one, other) => one.rank - other.rank));
  const long = spans.filter(([top, bottom]) => bottom.rank - top.rank > 1);
  const busy = (box, end) => long.filter((span) => span[end] === box).length;
  const stopOf = (owner, rank) => {
    if (!owner.stops[rank]) rows[rank].push((owner.stops[rank] = { width: 0, rank, ups: [], downs: [] }));
    return owner.stops[rank];
  };
  spans.forEach(([top, bottom], at) => {
    const owner = busy(top, 0) > busy(bottom, 1) ? top : bottom;
    const route = (links[at].route = [top]);
    for (let rank = top.rank + 1; rank <= bottom.rank; rank++) {
      const stop = rank === bottom.rank ? bottom : stopOf(owner, rank);
      if (!stop.ups.includes(route.at(-1))) {
        route.at(-1).downs.push(stop);
        stop.ups.push(route.at(-1));
      }
      route.push(stop);
    }
  });
}

function crossings(rows) {
  let found = 0;
  for (const row of rows) {
    const spans = row.flatMap((box) => box.downs.map((down) => [box.x, down.x]));
    for (const [top, bottom] of spans) for (const other of spans) found += top < other[0] && bottom > other[1];
  }
  return found;
}

const meanX = (boxes, otherwise) => (boxes.length ? sum(boxes.map((box) => box.x)) / boxes.length : otherwise);

function untangle(rows) {
  const number = (row) => row.forEach((box, at) => (box.x = (at + 0.5) / row.length));
  rows.forEach(number);
  let best = { count: Infinity };
  for (let sweep = 0; sweep < SWEEPS && best.count; sweep++) {
    for (const row of sweep % 2 ? rows.toReversed() : rows) {
      for (const box of row) box.wish = meanX(sweep % 2 ? box.downs : box.ups, box.x);
      number(row.sort((one, other) => one.wish - other.wish));
    }
    const count = crossings(rows);
    if (count < best.count) best = { count, rows: rows.map((row) => [...row]) };
  }
  return best.rows;
}

// Returns how far each centre in a row lies from the row's left end, when the row is packed tight.
function offsets(row) {
  let at = 0;
  return row.map((box, index) => {
    const before = row[index - 1];
    const gap = !before ? 0 : before.width || box.width ? GAP : THREAD_GAP;
    return (at += (before?.width ?? 0) / 2 + gap + box.width / 2);
  });
}

const packedWidth = (row) => offsets(row).at(-1) + row.at(-1).width / 2;

// Moves each box as near to its wish as the order allows. Those that would overlap move as one block.
function settle(row, width) {
  const spare = width - 2 * MARGIN - packedWidth(row);
  const air = Math.min(28, spare / (2 * row.length));
  const tight = offsets(row).map((offset, index) => offset + index * air);
  const blocks = [];
  row.forEach((box, index) => {
    let block = { shift: box.wish - tight[index], size: 1 };
    while (blocks.length && blocks.at(-1).shift > block.shift) {
      const before = blocks.pop();
      const size = before.size + block.size;
      block = { shift: (before.shift * before.size + block.shift * block.size) / size, size };
    }
    blocks.push(block);
  });
  const slack = spare - air * (row.length - 1);
  const shifts = blocks.flatMap(({ shift, size }) => Array(size).fill(Math.max(0, Math.min(slack, shift - MARGIN))));
  row.forEach((box, index) => (box.x = MARGIN + shifts[index] + tight[index]));
}

function spread(rows, width) {
  for (let sweep = 0; sweep <= SWEEPS; sweep++) {
    for (const row of sweep % 2 ? rows.toReversed() : rows) {
      for (const box of row) box.wish = meanX(sweep ? [...box.ups, ...box.downs] : [], width / 2);
      settle(row, width);
    }
  }
  const linked = rows.filter((row) => row.some((box) => box.ups.length || box.downs.length)).flat();
  const left = Math.min(...linked.map((box) => box.x - box.width / 2));
  const right = Math.max(...linked.map((box) => box.x + box.width / 2));
  for (const box of linked) box.x += (width - left - right) / 2;
}

// Routes a link that the layout left out, as straight as it can be without passing under a box.
function weave(link, rows) {
  const [top, bottom] = [link.from, link.to].sort((one, other) => one.y - other.y);
  const stops = [...rows].filter(([y]) => top.y < y && y < bottom.y).map(([y, row]) => {
    const x = top.x + ((bottom.x - top.x) * (y - top.y)) / (bottom.y - top.y);
    const hit = row.find((box) => Math.abs(box.x - x) < (box.width + GAP) / 2);
    return { y, x: hit ? hit.x + ((x < hit.x ? -1 : 1) * (hit.width + GAP)) / 2 : x };
  });
  return [top, ...stops, bottom];
}

function firstRowOf(boxes, width) {
  let used = -GAP;
  return boxes.filter((box, at) => (used += box.width + GAP) <= width || !at);
}

// Returns the bottom of the grid.
function grid(boxes, width, top) {
  const widths = boxes.map((box) => box.textWidth).sort((one, other) => one - other);
  const room = width - 2 * MARGIN + GAP;
  const columns = Math.max(1, Math.floor(room / (widths[Math.floor(widths.length * 0.85)] + GAP)));
  const pitch = room / columns;
  const left = MARGIN + (Math.max(0, columns - boxes.length) * pitch) / 2;
  boxes.forEach((box, at) => {
    box.width = pitch - GAP;
    box.x = left + (at % columns) * pitch + box.width / 2;
    box.y = top + Math.floor(at / columns) * (BOX_HEIGHT + 12);
  });
  return boxes.at(-1).y + BOX_HEIGHT;
}

// Sets `x` (the centre) and `y` (the top) of the boxes that find a place, and routes the `resting` links.
function layOut(level, resting, available, mostLoose) {
  const room = available.width - 2 * MARGIN;
  const [above, below] = [firstRowOf(level.above, room * 0.95), firstRowOf(level.below, room * 0.95)];
  const placed = new Set([...above, ...level.inside, ...below]);
  const links = resting.filter((link) => placed.has(link.from) && placed.has(link.to));
  const linked = new Set(links.flatMap((link) => [link.from, link.to]));
  const core = level.inside.filter((box) => linked.has(box));
  const loose = level.inside.filter((box) => !linked.has(box));
  const middle = rankedRows(core, links.filter(isInner), room * 0.86);
  let rows = [[...above], ...middle, [...below]].filter((row) => row.length);
  thread(rows, links);
  rows = untangle(rows);
  const width = Math.max(available.width, ...rows.map((row) => packedWidth(row) + 2 * MARGIN));
  spread(rows, width);
  const shown = loose.slice(0, mostLoose);
  const spare = available.height - 12 - stack(rows, shown, level, width, 0).height;
  const rowGap = Math.max(44, Math.min(84, spare / Math.max(1, middle.length - 1)));
  const stacked = stack(rows, shown, level, width, rowGap);
  return { ...stacked, width, links, boxes: [...above, ...core, ...shown, ...below], cut: loose.length - shown.length };
}

// Sets the heights, from the top down: users outside, linked boxes, the other boxes, and what is used outside.
function stack(rows, loose, level, width, rowGap) {
  const bands = [];
  let y = 6;
  const band = (name) => {
    bands.push({ name, y });
    y += 30;
  };
  const put = (name, some) => {
    if (some.length && name) band(name);
    some.forEach((row, at) => {
      row.forEach((box) => (box.y = y));
      y += BOX_HEIGHT + (at < some.length - 1 ? rowGap : 16);
    });
  };
  const on = (side) => rows.filter((row) => row.some((box) => box.side === side));
  const putLoose = () => {
    if (!loose.length) return;
    if (on("inside").length || bands.length) band(on("inside").length ? "others" : "inside");
    y = grid(loose, width, y) + 18;
  };
  put("above", on("above"));
  put(level.above.length ? "inside" : "", on("inside"));
  // Arrows to the outside must not have to cross the grid.
  const crossed = on("below").flat().some((box) => box.ups.length);
  if (!crossed) putLoose();
  put("below", on("below"));
  if (crossed) putLoose();
  return { bands, height: y };
}
