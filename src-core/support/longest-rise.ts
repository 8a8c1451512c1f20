/** Finds what can stay in place when a sequence is put in order. */

/** The indexes of a longest increasing subsequence. */
export function longestRise(numbers: readonly number[]): Set<number> {
  const ends: number[] = [];
  const previous = numbers.map((number, index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (numbers[ends[middle]] < number) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return low > 0 ? ends[low - 1] : -1;
  });
  const chosen = new Set<number>();
  for (let index = ends.at(-1) ?? -1; index >= 0; index = previous[index]) chosen.add(index);
  return chosen;
}
