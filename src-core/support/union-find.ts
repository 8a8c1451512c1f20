/** Disjoint sets of the numbers from 0. A set goes by its lowest member. */
export class UnionFind {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size);
    for (let member = 0; member < size; member++) this.parents[member] = member;
  }

  find(member: number): number {
    const { parents } = this;
    let at = member;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  }

  join(a: number, b: number): void {
    const [first, second] = [this.find(a), this.find(b)];
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }

  /** Sorts `items`, one for each number, into their sets. */
  groups<Item>(items: readonly Item[]): Item[][] {
    const groups: Item[][] = [];
    const places = new Int32Array(items.length);
    items.forEach((item, member) => {
      const root = this.find(member);
      if (root === member) places[root] = groups.push([item]) - 1;
      else groups[places[root]].push(item);
    });
    return groups;
  }
}
