/** Sparse memory: a value for each byte address that has been given one. */
import { addressOfKey, keyOf } from '../address-space.ts';

const PAGE_BYTES = 32;
/** A mask finds the offset in a page, since the remainder of an address beyond 32 bits is slow. */
const IN_PAGE = PAGE_BYTES - 1;

export class Pages<Content> {
  private readonly pages = new Map<number, (Content | undefined)[]>();
  /** At first it is the key of no page. */
  private lastKey = 1;
  private lastPage: (Content | undefined)[] | undefined;

  get(address: number): Content | undefined {
    return this.page(address)?.[address & IN_PAGE];
  }

  set(address: number, content: Content | undefined): void {
    let page = this.page(address);
    if (!page) {
      this.lastPage = page = new Array<Content | undefined>(PAGE_BYTES).fill(undefined);
      this.pages.set(this.lastKey, page);
    }
    page[address & IN_PAGE] = content;
  }

  /** Forgets the bytes from `start` up to `end`. */
  clear(start: number, end: number): void {
    const clearPage = (base: number): unknown =>
      this.page(base)?.fill(undefined, Math.max(0, start - base), Math.max(0, end - base));
    // A variable may span far more pages than exist.
    if (end - start > PAGE_BYTES * this.pages.size)
      for (const key of this.pages.keys()) clearPage(addressOfKey(key));
    else for (let base = start - (start & IN_PAGE); base < end; base += PAGE_BYTES) clearPage(base);
  }

  /** In the order of their addresses. */
  entries(): [number, Content][] {
    const entries: [number, Content][] = [];
    for (const base of [...this.pages.keys()].map(addressOfKey).sort((a, b) => a - b)) {
      this.page(base)?.forEach((content, offset) => {
        if (content !== undefined) entries.push([base + offset, content]);
      });
    }
    return entries;
  }

  addresses(): number[] {
    return this.entries().map(([address]) => address);
  }

  private page(address: number): (Content | undefined)[] | undefined {
    const key = keyOf(address - (address & IN_PAGE));
    if (key !== this.lastKey) {
      this.lastKey = key;
      this.lastPage = this.pages.get(key);
    }
    return this.lastPage;
  }
}

export type KnownBytes = Pick<Pages<number>, 'get' | 'entries' | 'addresses'>;

/** Groups ascending addresses into runs without gaps, each as its start and its length. */
export function runsOf(addresses: readonly number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const address of addresses) {
    const last = runs.at(-1);
    if (last && last[0] + last[1] === address) last[1]++;
    else runs.push([address, 1]);
  }
  return runs;
}
