/**
 * The numbers that stand for kinds of value in stored data. They never change. A value begins with
 * one number, whose low bits are a `ValueTag` and whose other bits are its payload.
 */

export enum ValueTag {
  /** The payload is the integer. */
  Integer = 0,
  /** The payload is a place in the dictionary. If a shape is there, the record's fields follow. */
  Entry = 1,
  /** The payload is the count of the items that follow. */
  Array = 2,
  /** The payload is an `OtherValue`. */
  Other = 3,
  Count = 4,
}

export enum OtherValue {
  Undefined = 0,
  Null = 1,
  False = 2,
  True = 3,
  Float32 = 4,
  Float64 = 5,
  BigInteger = 6,
  HugeInteger = 7,
}

export enum EntryTag {
  String = 0,
  Shape = 1,
  Type = 2,
  /** Any other value that is `shared`. */
  Shared = 3,
}
