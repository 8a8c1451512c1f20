/**
 * Values that many instructions, table entries or reasons hold, such as a type or a signature.
 * A recording stores a shared value once, and its hash is worked out once. Sharing changes nothing
 * else: an equal value that is not shared reads back the same and has the same hash.
 */

const values = new WeakSet<object>();

/** Marks plain data that will never change again, and returns it. */
export function shared<Value extends object>(value: Value): Value {
  values.add(value);
  return value;
}

export function isShared(value: object): boolean {
  return values.has(value);
}
