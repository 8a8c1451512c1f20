/** Side tables: all the state of a function besides its blocks and instructions. */

/**
 * Names a table and types its values. Values are immutable plain data (numbers, strings, bigints,
 * arrays, records and IR types) that mean the same in any process, so they name physical registers.
 */
export interface TableKey<Value> {
  readonly name: string;
  /** A small number that stands for the name, in this process only. */
  readonly id: number;
  readonly valueType?: Value;
}

const keys = new Map<string, TableKey<never>>();

export function defineTable<Value>(name: string): TableKey<Value> {
  let key = keys.get(name);
  if (!key) keys.set(name, (key = { name, id: keys.size }));
  return key;
}

export function definedTableCount(): number {
  return keys.size;
}

/** Entries by small, non-negative key. A table with a single entry keeps it at 0. */
export class Table<Value> {
  readonly values: readonly (Value | undefined)[] = [];
  /** Changes with every entry, in either direction of time, so that a summary knows it is stale. */
  readonly version: number = 0;
  private latestSummary: { summarise: object; version: number; result: unknown } | undefined;

  constructor(readonly name: string) {}

  get(key: number): Value | undefined {
    return key < this.values.length ? this.values[key] : undefined;
  }

  /** One past the highest key that was ever set: the next fresh key. */
  get limit(): number {
    return this.values.length;
  }

  /** What `summarise` makes of the values. The latest summary is kept until an entry changes. */
  summary<Result>(summarise: (values: readonly (Value | undefined)[]) => Result): Result {
    const { latestSummary: known, version } = this;
    if (known?.summarise === summarise && known.version === version) return known.result as Result;
    const result = summarise(this.values);
    this.latestSummary = { summarise, version, result };
    return result;
  }

  entries(): [number, Value][] {
    const entries: [number, Value][] = [];
    for (let key = 0; key < this.values.length; key++) {
      const value = this.values[key];
      if (value !== undefined) entries.push([key, value]);
    }
    return entries;
  }
}
