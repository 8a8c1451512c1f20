/** Typed access to the YAML of a function in a .mir file, with errors that name their place. */
import { isYamlList } from '../printer/yaml.ts';
import type { YamlRecord, YamlValue } from '../tables.ts';
import { SyntaxFault } from './pieces.ts';

export type FieldPath = readonly (string | number)[];

/** Makes the error for the value at a path. */
export type FieldFault = (message: string, path: FieldPath) => Error;

/** An id indexes an array, so a wild one must not cost memory. */
const LARGEST_ID = 1 << 20;

export class Fields {
  private readonly taken = new Set<string>();

  constructor(
    private readonly record: YamlRecord,
    private readonly fault: FieldFault,
    private readonly path: FieldPath = [],
  ) {}

  /** The fields that nothing has asked for. */
  rest(): YamlRecord {
    const entries = Object.entries(this.record);
    return Object.fromEntries(entries.filter(([name]) => !this.taken.has(name)));
  }

  /** Reads a field that stays among the rest. */
  peek(name: string): YamlValue | undefined {
    return Object.hasOwn(this.record, name) ? this.record[name] : undefined;
  }

  /** An empty value counts as none. */
  text(name: string): string | undefined {
    const value = this.take(name);
    if (typeof value === 'object') throw this.error(name, `'${name}' takes a single value`);
    return value;
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    if (text !== undefined && !/^(-?\d+|0x[\da-f]+)$/i.test(text)) {
      throw this.error(name, `'${name}' takes an integer`);
    }
    return text === undefined ? undefined : Number(text);
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name)?.toLowerCase();
    if (text !== undefined && text !== 'true' && text !== 'false') {
      throw this.error(name, `'${name}' takes true or false`);
    }
    return text === undefined ? undefined : text === 'true';
  }

  id(): number {
    const id = this.number('id') ?? -1;
    if (id >= 0 && id <= LARGEST_ID) return id;
    throw this.error('id', `expected an 'id' from 0 to ${LARGEST_ID}`);
  }

  child(name: string): Fields {
    return this.nested(this.take(name) ?? {}, [...this.path, name]);
  }

  children(name: string): Fields[] {
    return this.list(name).map((item, index) => this.nested(item, [...this.path, name, index]));
  }

  texts(name: string): string[] {
    const items = this.list(name);
    if (items.every((item) => typeof item === 'string')) return [...items];
    throw this.error(name, `'${name}' takes a list of single values`);
  }

  /** Runs what parses a field's value, and gives its errors the field's place. */
  within<T>(name: string, read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw error instanceof SyntaxFault ? this.error(name, error.message) : error;
    }
  }

  error(name: string, message: string): Error {
    return this.fault(message, [...this.path, name]);
  }

  private take(name: string): YamlValue | undefined {
    this.taken.add(name);
    return this.peek(name) || undefined;
  }

  private list(name: string): readonly YamlValue[] {
    const value = this.take(name) ?? [];
    if (!isYamlList(value)) throw this.error(name, `'${name}' takes a list`);
    return value;
  }

  private nested(value: YamlValue, path: FieldPath): Fields {
    if (typeof value === 'string' || isYamlList(value)) throw this.fault('expected fields', path);
    return new Fields(value, this.fault, path);
  }
}
