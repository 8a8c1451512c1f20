/**
 * Spells a state so that two compiles of one function can be compared as text.
 *
 * Left out is whatever differs between runs without saying anything about the code: debug
 * instructions and locations, the numbers of metadata and of attribute groups, and the numbering of
 * registers and blocks. Between two releases of LLVM, so are the flags and attributes that a newer
 * release infers and an older one cannot spell.
 *
 *     %12 = load i32, ptr %p, align 4, !dbg !45, !tbaa !9    →    %3 = load i32, ptr %0, align 4, !tbaa
 */
import { irNaming } from '../../ir/printer/naming.ts';
import type { Machine } from '../../machine/machine.ts';
import { listFunction } from '../../mir/printer/listing.ts';
import type { Func } from '../../model/func.ts';

export interface Spelling {
  readonly machine: Machine | undefined;
  /** The other compile is by another release of LLVM. */
  readonly acrossReleases: boolean;
}

/** Replacing its matches by `$1` removes the pattern and spares strings, such as inline assembly. */
function outsideStrings({ source }: RegExp): RegExp {
  return new RegExp(`("[^"]*")|${source}`, 'g');
}

/** Unwinding directives are among them, since `-g` asks for those where nothing else does. */
const DEBUG_LINE =
  /^\s*(?:#dbg_|(?:tail )?call void @llvm\.dbg\.|(?:frame-\w+ )?(?:DBG_|CFI_INSTR))/;
/** Any but the one that gives the registers' assignments. */
const COMMENT = outsideStrings(/\s*;(?! %\S+ in \$)[^;]*/);
/** A location that has no number is written in place, up to the memory operands or the comment. */
const DEBUG_LOCATION = outsideStrings(
  /,? debug-location (?:!DILocation\([^;]*?\)(?= ::| ;|$)|\S+)/,
);
const DEBUG_OPERAND = outsideStrings(
  /,? (?:debug-instr-number \d+|!(?:dbg|DIAssignID|llvm\.loop|heapallocsite|srcloc) !\d+)/,
);
const NUMBERED_NODE = outsideStrings(/ (?:[!#]\d+|<0x[\da-f]+>(?: = (?:distinct )?!\{[^}]*\})?)/);
const LIFETIME_SIZE = /(?<=@llvm\.lifetime\.\w+\.p\w+\()i64 -?\d+, /;
const NEWER_SPELLING = outsideStrings(
  /\b(?:nuw|nusw|nsw|nneg|samesign|disjoint|inbounds|nocapture|noundef|writable|dead_on_\w+|(?:captures|range|nofpclass|dereferenceable)\([^)]*\)|initializes\(.*?\)\)) |, !(?:noundef|range|tbaa\.struct|tbaa)\b/,
);
/** A string, or else a name: a value, a virtual register or a block, in a reference or as a label. */
const NAME =
  /(?<!%)"[^"]*"|%?\bbb\.\d+(?:\.[-\w.$]+)?|%(?:ir(?:-block)?\.)?(?:"[^"]*"|\d+|[-\w.$]+)|^[-\w.$]+(?=:)/gm;
/** These number the function's own objects, or name no value at all. */
const FIXED_NAME = /^(?:"|%(?:fixed-stack|stack|const|jump-table|subreg)\.)/;

/** The lines that matter, with registers and blocks still numbered as the timeline shows them. */
export function essentialLines(fn: Func, { machine, acrossReleases }: Spelling): string[] {
  const lines = listFunction(fn, machine).split('\n');
  return lines.flatMap((line) => {
    if (DEBUG_LINE.test(line)) return [];
    const bare = line
      .replace(COMMENT, '$1')
      .replace(DEBUG_LOCATION, '$1')
      .replace(DEBUG_OPERAND, '$1')
      .replace(NUMBERED_NODE, '$1')
      .replace(LIFETIME_SIZE, '')
      .replace(/^(bb\.\d+)\S* \(%ir-block\.[^,)]*\)/, '$1')
      .replace(/(%stack\.\d+)\.[-\w.$]+/g, '$1');
    const text = acrossReleases ? bare.replace(NEWER_SPELLING, '$1') : bare;
    return text.trim() === '' ? [] : text.trimEnd();
  });
}

/** Equal for two states that differ only in what does not matter. Names are numbered as they appear. */
export function canonicalText(fn: Func, spelling: Spelling): string {
  const naming = fn.has('machine') ? undefined : irNaming(fn);
  const parameters = naming ? fn.parameters.map((reg) => naming.reg(reg).slice(1)) : [];
  const numbers = new Map(parameters.map((name, at) => [name, at]));
  return essentialLines(fn, spelling)
    .join('\n')
    .replace(NAME, (token) => {
      if (FIXED_NAME.test(token)) return token;
      const name = token.replace(/^%/, '').replace(/^(bb\.\d+).*/, '$1');
      if (!numbers.has(name)) numbers.set(name, numbers.size);
      return `%${numbers.get(name)}`;
    });
}

/** For lining up two listings, where one added instruction must not renumber all the lines after it. */
export function withoutNames(line: string): string {
  return line.replace(NAME, (token) => (FIXED_NAME.test(token) ? token : '%'));
}

const ASSEMBLY_DEBUG_LINE =
  /^\s*(?:\.(?:loc|file|cfi_\w+|cv_\w+)\b|\.?L(?:tmp|func_begin)\d+:|(?:#|\/\/|@|;)|$)/;

/** Labels carry the function's number in its module, which an added function shifts. x86's padding was once spelled out. */
export function canonicalAssembly(assembly: string): string {
  return assembly
    .split('\n')
    .filter((line) => !ASSEMBLY_DEBUG_LINE.test(line))
    .map((line) => line.replace(/("(?:\\.|[^"\\])*")|\s+(?:#|\/\/|@|;)+ .*/g, '$1'))
    .join('\n')
    .replace(/\b(L(?:BB|CPI|JTI|func_end|PC))\d+/g, '$1')
    .replace(/(\.p2align\s+\d+), 0x90$/gm, '$1')
    .replace(/\bLtmp\d+/g, 'Ltmp');
}
