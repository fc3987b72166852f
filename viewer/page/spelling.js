const MOST_SLIPS = 2;

/** The name that `typed` is most likely a slip for, if there is one. */
export function closest(typed, names) {
  let best;
  let most = Math.min(MOST_SLIPS, Math.floor(typed.length / 2));
  for (const name of names) {
    while (most >= 0 && isWithin(typed.toLowerCase(), name.toLowerCase(), most)) [best, most] = [name, most - 1];
  }
  return best;
}

/** Whether so many slips can part two words. A slip drops, adds, changes or swaps a letter. */
function isWithin(first, second, slips) {
  if (first === second) return true;
  if (!slips || Math.abs(first.length - second.length) > slips) return false;
  let at = 0;
  while (first[at] === second[at]) at++;
  const skips = [
    [1, 0],
    [0, 1],
    [1, 1],
  ];
  if (first[at] === second[at + 1] && first[at + 1] === second[at]) skips.push([2, 2]);
  return skips.some(([one, other]) => isWithin(first.slice(at + one), second.slice(at + other), slips - 1));
}
