/**
 * Tells whether a candidate is still a fair input, before any compiler is run on it.
 *
 * A reducer that asks only for the failure slides towards programs with undefined behaviour, on which
 * a compiler may do anything, and a maintainer rightly closes the report. So a candidate must be
 * valid, must bring in no undefined constant and no `unreachable`, must declare the system's functions as they
 * were declared, and must still run to its end on some input.
 */
import type { Semantics } from '../../isa/semantics.ts';
import { subtargetRequest, type SubtargetRequest } from '../../machine/subtarget.ts';
import { readUnit, type Unit } from '../../mir/unit.ts';
import type { Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import { CompileError, InputError } from '../../support/errors.ts';
import { Explorer } from '../exec/explore/explorer.ts';
import { Harness } from '../exec/harness.ts';
import { Program } from '../exec/program.ts';
import { ranToEnd } from '../exec/world/behaviour.ts';
import { verifyState } from '../verifier/index.ts';
import { isProvided } from './driver.ts';

export interface Setting {
  /** The function that fails, if that is known. */
  readonly subject: string | undefined;
  /** The triple, if the command gives one. */
  readonly triple: string | undefined;
  readonly findTarget: (request: SubtargetRequest) => Semantics | undefined;
}

export interface Subject {
  readonly unit: Unit;
  readonly fn: Func;
  readonly target: Semantics | undefined;
}

interface Health {
  readonly violations: number;
  readonly undefinedConstants: number;
  /** By name, what matters of the declaration of each function that the module has. */
  readonly declarations: ReadonlyMap<string, string>;
  /** The names of those that the system provides. */
  readonly provided: readonly string[];
  /** Some run ends as it should. */
  readonly isDefined: boolean;
}

/** Only a null pointer that is accessed or called matters. The unwinder calls a personality. */
const UNDEFINED_CONSTANT =
  /"[^"]*"|\b(undef|poison|unreachable|(?<=(?:load|store|getelementptr|call|invoke|personality) .*)null)\b(?!:)/g;
const EFFORT = 0.1;

/** Throws an `InputError` if the text cannot be read. */
export function readSubject(
  text: string,
  name: string,
  { triple, findTarget }: Omit<Setting, 'subject'>,
): Subject {
  const unit = readUnit({ path: 'input', text });
  if (!unit.functions.some((one) => one.name === name))
    throw new InputError(`the input lacks ${name}`);
  const known = triple ?? unit.module.triple;
  const target =
    known === undefined ? undefined : findTarget(subtargetRequest(known, unit.module, name));
  return { unit, fn: unit.readFunction(name, target), target };
}

/** Undefined if Spillway cannot read `original`. A candidate is then left to the compiler to judge. */
export function soundnessCheck(
  original: string,
  setting: Setting,
): ((text: string) => boolean) | undefined {
  const first = healthOf(original, setting, true);
  return (
    first &&
    ((text) => {
      const health = healthOf(text, setting, first.isDefined);
      if (!health || health.violations > first.violations) return false;
      const isRedeclared = (name: string): boolean =>
        health.declarations.has(name) &&
        health.declarations.get(name) !== first.declarations.get(name);
      if (first.provided.some(isRedeclared)) return false;
      return (
        health.undefinedConstants <= first.undefinedConstants && health.isDefined >= first.isDefined
      );
    })
  );
}

function healthOf(text: string, setting: Setting, executes: boolean): Health | undefined {
  try {
    const names =
      setting.subject === undefined
        ? readUnit({ path: 'input', text }).functions.slice(0, 1)
        : [{ name: setting.subject }];
    const subject = readSubject(text, names.at(0)?.name ?? '', setting);
    const { unit, fn, target } = subject;
    const violations = verifyState(fn, { module: unit.module, target }).length;
    const found = [...text.matchAll(UNDEFINED_CONSTANT)].filter(([, word]) => word);
    const program = new Program(unit.module, target, true);
    const headers = [...unit.module.globals.values()].filter((one) => one.kind === 'function');
    return {
      violations,
      declarations: new Map(headers.map(({ name, signature }) => [name, outlineOf(signature)])),
      provided: headers
        .map(({ name }) => name)
        .filter((name) => !name.startsWith('llvm.') && isProvided(program, name)),
      undefinedConstants: found.length,
      isDefined: executes && runsToEnd(program, fn),
    };
  } catch (error) {
    if (error instanceof InputError || error instanceof CompileError) return undefined;
    throw error;
  }
}

/** It names no types, since llvm-reduce spells typed pointers anew. */
function outlineOf({ type, functionAttributes }: Signature): string {
  return `${type.parameters.length} ${functionAttributes.some(({ name }) => name === 'returns_twice')}`;
}

function runsToEnd(program: Program, fn: Func): boolean {
  const explorer = new Explorer(new Harness(program, fn), { effort: EFFORT });
  for (let behaviour; (behaviour = explorer.next());) if (ranToEnd(behaviour)) return true;
  return false;
}
