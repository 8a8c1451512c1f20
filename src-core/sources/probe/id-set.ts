/** A set of small ids in the order that they were added, as a `Set` is, but without hashing. */
export class IdSet {
  size = 0;
  /** In order, with 0 in the place of each that was deleted. Only the first `end` count. */
  private readonly ids: number[] = [];
  private end = 0;
  /** By id: its place in `ids`, from 1, or else 0. */
  private readonly places: number[] = [];

  /** Walk it with `for (let at = 0; at < set.limit; at++)`, and pass over the zeros of `idAt`. */
  get limit(): number {
    return this.end;
  }

  idAt(place: number): number {
    return this.ids[place];
  }

  has(id: number): boolean {
    return id < this.places.length && this.places[id] !== 0;
  }

  add(id: number): void {
    while (this.places.length <= id) this.places.push(0);
    if (this.places[id] !== 0) return;
    if (this.size++ === 0) this.end = 0;
    this.ids[this.end++] = id;
    this.places[id] = this.end;
  }

  delete(id: number): boolean {
    if (!this.has(id)) return false;
    this.ids[this.places[id] - 1] = 0;
    this.places[id] = 0;
    this.size--;
    return true;
  }

  clear(): void {
    for (let at = 0; at < this.end; at++) this.places[this.ids[at]] = 0;
    this.size = this.end = 0;
  }
}

/** Values by small id. Reading past an array's end, or leaving holes in it, would slow V8 down. */
export class ById<Value> {
  private readonly values: (Value | undefined)[] = [];

  get(id: number): Value | undefined {
    return id < this.values.length ? this.values[id] : undefined;
  }

  set(id: number, value: Value | undefined): void {
    while (this.values.length < id) this.values.push(undefined);
    this.values[id] = value;
  }

  clear(): void {
    this.values.length = 0;
  }
}
