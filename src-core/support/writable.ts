/** For code that builds or owns a value which is read-only to everyone else. */
export type Writable<T> = { -readonly [Key in keyof T]: T[Key] };
