/** Inline assembly in IR. Its text is never executed: see `assemblyOutput`. */
import type { InlineAssembly } from '../../../model/constant.ts';
import { I8, VOID, type Type } from '../../../model/type.ts';
import { cannotExecute } from '../stop.ts';
import { memberTypes, type Scalar, type Value } from '../values.ts';
import { assemblyOutput, assemblySignal, plainAccess } from '../world/world.ts';
import { openValue } from './operations.ts';
import type { Action, Site } from './site.ts';

const INDIRECT = /^=&?\*/;
/** Any other indirect output may be a register that the compiler stores. */
const IN_MEMORY = /^=\*[moQA]$/;

/** The constraint of each output. */
export function outputRules(constraints: string): string[] {
  return constraints.split(',').filter((rule) => rule.startsWith('='));
}

/** Machine code does not say how large an output in memory is, so only its first byte is written. */
export function inlineAssembly(
  site: Site,
  { template, constraints, flags }: InlineAssembly,
): Action {
  const isEmpty = template.trim() === '';
  const outputs = outputRules(constraints);
  const stored = outputs.flatMap((rule, at) => (INDIRECT.test(rule) ? at : []));
  if (stored.some((at) => !IN_MEMORY.test(outputs[at])))
    cannotExecute('inline assembly with an indirect output in a register');
  if (site.asProcess && !isEmpty) cannotExecute('inline assembly');
  const isIdentity = isEmpty && /^=\w,0(,[~!].*)?$/.test(constraints);
  const result = site.result === VOID ? undefined : assemblyResult(site, template, outputs);
  const inputRules = constraints.split(',').filter((rule) => /^[^=~!]/.test(rule));
  const isSeen = flags.includes('sideeffect') && !site.asProcess;
  const isCompared = inputRules.map(
    (rule, at) => isWord(site, site.inputs[stored.length + at]) && !rule.includes('*'),
  );
  return (given, { world }) => {
    const operands = isCompared.map((compared, at) =>
      compared
        ? site.codec.encode(given[stored.length + at], site.inputs[stored.length + at])
        : undefined,
    );
    if (isSeen) world.signal(assemblySignal(template), operands);
    for (const [at, output] of isEmpty ? [] : stored.entries())
      world.write(given[at] as Scalar, assemblyOutput(template, output) & 0xffn, plainAccess(I8));
    return isIdentity ? given[0] : result;
  };
}

/** Whether it is whole bytes that one general register can hold. */
function isWord({ program: { layout } }: Site, type: Type): boolean {
  return (
    type.kind === 'pointer' ||
    (type.kind === 'int' && type.bits % 8 === 0 && type.bits <= layout.pointerBits)
  );
}

/** Only an integer in one register is known to be where machine code will put its value. */
function assemblyResult(site: Site, template: string, rules: readonly string[]): Value {
  const direct = rules.flatMap((rule, at) => (INDIRECT.test(rule) ? [] : at));
  const members = direct.length > 1 ? memberTypes(site.program.layout, site.result) : undefined;
  const isKnown = (type: Type, rule: string): boolean =>
    type.kind === 'int' && isWord(site, type) && template.trim() !== '' && !/@cc|m/.test(rule);
  const outputs = (members ?? [site.result]).map((type, at) =>
    isKnown(type, rules[direct[at]])
      ? BigInt.asUintN(site.program.layout.bitsOf(type), assemblyOutput(template, direct[at]))
      : openValue(site, type),
  );
  return members ? outputs : outputs[0];
}
