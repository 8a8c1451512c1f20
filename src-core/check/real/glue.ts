/**
 * Writes the IR that joins a compiled function to the runtime: an entry that takes its arguments from
 * a buffer, and for each kind of call that it makes, a stub that puts the call's arguments there.
 * The user's LLVM compiles it with the same flags, so we need to know no calling convention.
 */
import { expandGroups } from '../../ir/attributes.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { argumentTypes } from '../../ir/instructions.ts';
import type { Module } from '../../ir/module.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import { I64, intType, scalarType, type Type } from '../../model/type.ts';
import { alignTo } from '../../support/bits.ts';
import { cannotExecute } from '../exec/stop.ts';
import { sharedLines, SUBJECT } from './isolate.ts';
import { LONGEST_MESSAGE } from './messages.ts';

/** The attributes that say where a value is passed, and how. */
const PASSING = [
  'zeroext',
  'signext',
  'inreg',
  'byval',
  'sret',
  'nest',
  'swiftself',
  'swiftasync',
  'alignstack',
];
const SUBTARGET =
  /^(target-|min-legal-vector-width|prefer-vector-width|use-soft-float|vscale_range)/;
/** Values of these types stay live across the call, so they fill the callee-saved registers. */
const SENTINELS = { integers: 14, reals: 12 };
/** `-fcall-saved-xN` has a callee keep these. The runtime does not, so a stub is made to save them. */
const TEMPORARIES = [8, 9, 10, 11, 12, 13, 14, 15, 18].map((number) => `~{x${number}}`);
const PREDICATE = '<vscale x 16 x i1>';
/** Room for the longest vector of SVE. */
const LANES = '[256 x i8]';

/** Where each value of a list is in the buffer, and last, where the list ends. */
export function offsetsOf(layout: DataLayout, types: readonly Type[]): number[] {
  const offsets = [0];
  for (const type of types) {
    const scalar = scalarType(type);
    if (type.kind === 'other' || (scalar.kind === 'pointer' && scalar.addressSpace))
      cannotExecute(`a call that passes ${type.text}`);
    offsets.push(alignTo(offsets[offsets.length - 1] + layout.storeSizeOf(type), 16));
  }
  if (offsets[types.length] > LONGEST_MESSAGE) cannotExecute('a call that passes so many bytes');
  return offsets;
}

function passing(attributes: readonly Attribute[] = []): string {
  const isCopied = attributes.some(({ name }) => name === 'byval');
  const kept = attributes.filter(
    ({ name }) => PASSING.includes(name) || (isCopied && name === 'align'),
  );
  return kept.map(({ text }) => `${text} `).join('');
}

function parametersOf(signature: Signature, nameOf: (index: number) => string): string[] {
  return argumentTypes(signature).map(
    (type, at) => `${type.text} ${passing(signature.parameterAttributes.at(at))}${nameOf(at)}`,
  );
}

function headOf({ convention = '', resultAttributes, type }: Signature): string {
  return `${convention} ${passing(resultAttributes)}${type.result.text}`;
}

/**
 * A stub widens an argument that its caller must extend to a word. LLVM does that with no instruction where the
 * convention lets it rely on the caller, so the word shows a caller that has not.
 */
export function wideningOf(
  layout: DataLayout,
  signature: Signature,
  at: number,
): 'sext' | 'zext' | undefined {
  const type = argumentTypes(signature)[at];
  if (type.kind !== 'int' || type.bits >= layout.pointerBits) return undefined;
  const names = signature.parameterAttributes.at(at)?.map(({ name }) => name) ?? [];
  return names.includes('signext') ? 'sext' : names.includes('zeroext') ? 'zext' : undefined;
}

/** Equal for two calls that one stub can take. */
export function stubKey(signature: Signature): string {
  const fixed = signature.type.variadic ? signature.type.parameters.length : '';
  return `${headOf(signature)}(${parametersOf(signature, () => '').join()})${fixed}`;
}

export class GlueWriter {
  private readonly attributes: string;
  private readonly bytePointer: string;
  private lines: string[] = [];

  constructor(
    private readonly module: Module,
    private readonly layout: DataLayout,
    private readonly subject: Signature,
    private readonly hasTypedPointers: boolean,
  ) {
    const own = expandGroups(module, subject.functionAttributes);
    const kept = own.filter(({ name }) => SUBTARGET.test(name)).map(({ text }) => text);
    this.attributes = ['nounwind', 'uwtable', ...kept].join(' ');
    this.bytePointer = this.pointerTo('i8');
  }

  write(stubs: readonly Signature[]): string {
    const { bytePointer } = this;
    const abi = /!"target-abi", !"\w+"/.exec(this.module.source.text)?.[0];
    const table = stubs.map((signature, index) => {
      const types = argumentTypes(this.asFixed(signature)).map(({ text }) => text);
      const type = this.pointerTo(`${signature.type.result.text} (${types.join(', ')})`);
      return `${bytePointer} bitcast (${type} @spillway_stub${index} to ${bytePointer})`;
    });
    this.lines = [
      ...sharedLines(this.module).filter((line) => /^(target |%)/.test(line)),
      ...(abi ? ['!llvm.module.flags = !{!0}', `!0 = !{i32 1, ${abi}}`] : []),
      '@spillway_buffer = external dso_local global i8, align 64',
      `@spillway_stubs = constant [${stubs.length} x ${bytePointer}] [${table.join(', ')}]`,
      `@lanes = internal global ${LANES} zeroinitializer, align 16`,
      'declare dso_local void @spillway_call(i32)',
    ];
    this.entry();
    stubs.forEach((signature, index) => this.stub(this.asFixed(signature), index));
    return `${this.lines.join('\n')}\n`;
  }

  private pointerTo(type: string): string {
    return this.hasTypedPointers ? `${type}*` : 'ptr';
  }

  /** A stub has a parameter for each argument of a variadic call, so it must find that in the same place. */
  private asFixed(signature: Signature): Signature {
    const { triple = '' } = this.module;
    const { type, variadicTypes = [] } = signature;
    if (!type.variadic || /^(x86_64|aarch64)/.test(triple)) return signature;
    if (/^(arm|thumb)/.test(triple)) return { ...signature, convention: 'arm_aapcscc' };
    const words = variadicTypes.map((one) => (one.text === 'double' ? I64 : one));
    if (words.some((one) => one.kind !== 'pointer' && (one.kind !== 'int' || one.bits > 64)))
      cannotExecute('a variadic call with more than words');
    return { ...signature, variadicTypes: words };
  }

  /** Gives the operand that points to a value in the buffer. */
  private place(name: string, type: string, offset: number): string {
    const { bytePointer } = this;
    const pointer = this.pointerTo(type);
    this.lines.push(
      `  ${name}.byte = getelementptr i8, ${bytePointer} @spillway_buffer, i32 ${offset}`,
      `  ${name}.at = bitcast ${bytePointer} ${name}.byte to ${pointer}`,
    );
    return `${pointer} ${name}.at, align 16`;
  }

  private load(name: string, { text }: Type, offset: number): void {
    const [stored, value] = this.isShortPredicate(text) ? [PREDICATE, `${name}.all`] : [text, name];
    // `volatile` keeps LLVM from extending a predicate as it loads it, which it cannot select.
    const load = stored === text ? 'load' : 'load volatile';
    this.lines.push(`  ${value} = ${load} ${stored}, ${this.place(name, stored, offset)}`);
    if (stored !== text) this.resizePredicate(value, stored, name, text);
  }

  private store(name: string, { text }: Type, offset: number): void {
    const [stored, value] = this.isShortPredicate(text) ? [PREDICATE, `${name}.all`] : [text, name];
    if (stored !== text) this.resizePredicate(name, text, value, stored);
    this.lines.push(`  store ${stored} ${value}, ${this.place(name, stored, offset)}`);
  }

  /** SVE loads and stores only the predicate that has a lane for each byte. */
  private isShortPredicate(type: string): boolean {
    return (
      /^(aarch64|arm64)/.test(this.module.triple ?? '') && /^<vscale x [248] x i1>$/.test(type)
    );
  }

  /** By way of memory, where each lane is a byte, since releases differ in what else they can select. */
  private resizePredicate(value: string, type: string, name: string, wanted: string): void {
    const [from, to] = [type, wanted].map((one) => one.replace('i1>', 'i8>'));
    const lanes = (bytes: string): string =>
      `${this.pointerTo(bytes)} bitcast (${this.pointerTo(LANES)} @lanes to ${this.pointerTo(bytes)})`;
    this.lines.push(
      `  ${name}.spread = zext ${type} ${value} to ${from}`,
      `  store volatile ${from} ${name}.spread, ${lanes(from)}`,
      `  ${name}.bytes = load volatile ${to}, ${lanes(to)}`,
      `  ${name} = icmp ne ${to} ${name}.bytes, zeroinitializer`,
    );
  }

  private entry(): void {
    const signature = this.subject;
    const { parameters, result, variadic } = signature.type;
    const given = parametersOf(signature, (at) => `%a${at}`);
    const [fixed, dots] = [given.slice(0, parameters.length), variadic ? ['...'] : []];
    const sentinels = [
      ...new Array<string>(SENTINELS.integers).fill(this.layout.indexType.text),
      ...new Array<string>(SENTINELS.reals).fill('double'),
    ];
    this.lines.push(
      `declare dso_local ${headOf(signature)} @${SUBJECT}(${[...fixed, ...dots].join(', ')})`,
      `define i32 @spillway_enter() ${this.attributes} {`,
      ...sentinels.map(
        (type, at) => `  %before${at} = load volatile ${type}, ${this.pointerTo(type)} @kept${at}`,
      ),
    );
    const types = argumentTypes(signature);
    const offsets = offsetsOf(this.layout, types);
    types.forEach((type, at) => this.load(`%a${at}`, type, offsets[at]));
    const listed = [...parameters.map(({ text }) => text), ...dots].join(', ');
    const call = `notail call ${headOf(signature)} (${listed}) @${SUBJECT}(${given.join(', ')})`;
    this.lines.push(result.kind === 'void' ? `  ${call}` : `  %result = ${call}`);
    if (result.kind !== 'void') this.store('%result', result, 0);
    this.compare(sentinels);
  }

  /** Ends the entry. It compares bits in memory, since comparing reals may take a helper. */
  private compare(sentinels: readonly string[]): void {
    this.lines.push('  %changed0 = add i32 0, 0');
    sentinels.forEach((type, at) => {
      const bits = type === 'double' ? I64.text : type;
      const [pointer, toBits] = [type, bits].map((one) => this.pointerTo(one));
      const reload = (name: string): string =>
        `  %${name}${at} = load volatile ${bits}, ${toBits} bitcast (${pointer} @${name}${at} to ${toBits})`;
      this.lines.push(
        `  store volatile ${type} %before${at}, ${pointer} @seen${at}`,
        reload('kept'),
        reload('seen'),
        `  %differs${at} = icmp ne ${bits} %kept${at}, %seen${at}`,
        `  %changed${at + 1} = select i1 %differs${at}, i32 1, i32 %changed${at}`,
      );
    });
    this.lines.push(`  ret i32 %changed${sentinels.length}`, '}');
    sentinels.forEach((type, at) => {
      const value = type === 'double' ? `${1000 + at}.5` : 0x1234_5601 + at;
      for (const name of ['kept', 'seen'])
        this.lines.push(`@${name}${at} = internal global ${type} ${value}`);
    });
  }

  private stub(signature: Signature, index: number): void {
    const [types, { result }] = [argumentTypes(signature), signature.type];
    const given = parametersOf(signature, (at) => `%a${at}`).join(', ');
    this.lines.push(
      `define dso_local ${headOf(signature)} @spillway_stub${index}(${given}) ${this.attributes} {`,
    );
    const offsets = offsetsOf(this.layout, types);
    const word = intType(this.layout.pointerBits);
    types.forEach((type, at) => {
      const widening = wideningOf(this.layout, signature, at);
      if (widening) this.lines.push(`  %w${at} = ${widening} ${type.text} %a${at} to ${word.text}`);
      this.store(widening ? `%w${at}` : `%a${at}`, widening ? word : type, offsets[at]);
    });
    this.lines.push(`  notail call void @spillway_call(i32 ${index})`);
    if (/^(aarch64|arm64)/.test(this.module.triple ?? ''))
      this.lines.push(`  call void asm sideeffect "", "${TEMPORARIES.join()}"()`);
    if (result.kind !== 'void') this.load('%result', result, 0);
    this.lines.push(result.kind === 'void' ? '  ret void' : `  ret ${result.text} %result`, '}');
  }
}
