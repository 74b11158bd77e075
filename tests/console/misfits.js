// Names whatever is off the screen, cut short, under another seat's cards, or too small to read.
() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (node) => node.getBoundingClientRect();
  const isOffScreen = (node) => box(node).right > innerWidth + 1 || box(node).bottom > innerHeight + 1;
  const isOnCloth = (node) => {
    const { left, right, top, bottom } = box(node);
    const corners = [left, right].flatMap((x) => [[x, top], [x, bottom]]);
    return corners.every(([x, y]) => document.elementFromPoint(x, y)?.closest(".cloth"));
  };
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const onSeats = all(".seat :is(.card, .total, .free-stake, .stake, .extra)");
  const meetsAnother = (node) =>
    [...onSeats, ...all(".dealer-place .card")].some(
      (other) => !node.closest(".seat").contains(other) && meet(box(node), box(other)),
    );
  const found = {
    "off the screen": all(".top > *, .bar > *, .prompt > *, .action, .settle li").filter(isOffScreen),
    "cut short": all(".action, .prompt h1, .settle li").filter((e) => e.scrollWidth > e.clientWidth + 1),
    "off the cloth": onSeats.filter((node) => !isOnCloth(node)),
    overlaps: onSeats.filter(meetsAnother),
    "too small": all(".extra, .free-stake, .stake, .total").filter(
      (node) => parseFloat(getComputedStyle(node).fontSize) < 12,
    ),
  };
  return Object.entries(found).flatMap(([fault, nodes]) => nodes.map((e) => `${fault}: ${e.textContent}`));
};
