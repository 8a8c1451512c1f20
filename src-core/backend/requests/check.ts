/** Finds all that a module, a global or a function asks for, and looks each request up. */
import { reversePostOrder } from '../../analysis/graph.ts';
import { expandGroups, findAttribute, moduleFlags } from '../../ir/attributes.ts';
import { calleeName, intrinsicName } from '../../ir/instructions.ts';
import { functionHeader, type GlobalValue, type Module } from '../../ir/module.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { CompileError, unsupported } from '../../support/errors.ts';
import type { Warning } from '../compile/result.ts';
import * as attributes from './attributes.ts';
import * as globals from './globals.ts';
import type { TargetRequests, Treatment } from './treatment.ts';

const UNKNOWN_WAY_ROUND =
  'Spillway cannot tell what it asks for, so remove it or compile this with llc';

export class RequestChecker {
  /** In the order in which they were found, each once. */
  private readonly refusals = new Map<string, CompileError>();
  readonly warnings: Warning[] = [];
  private readonly checkedCallees = new Set<string>();
  /** A request is refused once, so what calls and instructions repeat need not be looked up again. */
  private readonly checked = new Set<Signature | string>();

  constructor(
    private readonly module: Module,
    private readonly target: TargetRequests,
  ) {}

  /** One error that names every refused request, at the line of the first. */
  get refusal(): CompileError | undefined {
    const [first, ...others] = this.refusals.values();
    if (others.length === 0) return first;
    return new CompileError([...this.refusals.keys()].join('. Also, '), first.line);
  }

  checkModule(): this {
    const { module, target } = this;
    for (const [name, value] of moduleFlags(module)) {
      const treatment =
        target.moduleFlags.find(name, value) ?? globals.MODULE_FLAGS.find(name, value);
      this.judge(treatment, `the module flag '${name}'`, 0);
    }
    for (const [name, nodes] of module.namedMetadata) {
      if (name.startsWith('llvm.') && nodes.length > 0)
        this.judge(globals.NAMED_METADATA.find(name), `the metadata !${name}`, 0);
    }
    return this;
  }

  /** What a global says of its symbol and its place, as opposed to a function's code. */
  checkGlobal(global: GlobalValue): this {
    const { line, comdat } = global;
    const metadata =
      global.kind === 'function' ? globals.FUNCTION_METADATA : globals.VARIABLE_METADATA;
    for (const clause of global.clauses)
      this.judge(globals.CLAUSES.find(clause), `the clause '${clause}'`, line);
    for (const { kind } of global.metadata)
      this.judge(metadata.find(kind), `the metadata !${kind}`, line);
    const selection = comdat === undefined ? undefined : this.module.comdats.get(comdat);
    if (selection) this.judge(globals.COMDAT_KINDS.find(selection), `'${selection}'`, line);
    for (const { name } of global.kind === 'variable' ? this.expand(global.attributes) : [])
      this.judge(attributes.VARIABLE_ATTRIBUTES.find(name), `the attribute '${name}'`, line);
    return this;
  }

  /** `fn` is the function as it was read. */
  checkFunction(fn: Func, features: readonly string[]): this {
    const header = functionHeader(this.module, fn.name);
    if (!header) return this;
    const { signature, line } = header;
    for (const attribute of this.expand(signature.functionAttributes))
      this.judge(this.treatmentOf(attribute, fn), `the attribute '${attribute.name}'`, line);
    for (const feature of effectiveFeatures(features))
      this.judge(
        this.target.features.find(feature, '', fn, this.module),
        `the target feature ${feature}`,
        line,
      );
    this.checkGlobal(header).checkPassing(signature, line);
    if (fn.has('machine')) return this;
    for (const block of reversePostOrder(fn))
      for (let instr = block.first; instr; instr = instr.next) this.checkInstr(instr);
    return this;
  }

  private checkPassing(signature: Signature, line: number): void {
    const { convention, parameterAttributes, resultAttributes } = signature;
    if (convention !== undefined && !this.target.conventions.includes(convention))
      this.refuse(
        unsupported(`the calling convention ${convention}`, 'use the C convention', line),
      );
    for (const list of [resultAttributes, ...parameterAttributes]) {
      for (const { name } of list)
        this.judge(attributes.VALUE_ATTRIBUTES.find(name), `the attribute '${name}'`, line);
      for (const { names, refusal } of this.target.combinations ?? []) {
        if (names.every((name) => list.some((one) => one.name === name)))
          this.judge(refusal, `the attributes '${names.join(' ')}'`, line);
      }
    }
  }

  private checkInstr(instr: Instr): void {
    const { detail, line } = instr;
    for (const { kind } of detail.metadata ?? [])
      if (this.isNew(kind))
        this.judge(globals.INSTRUCTION_METADATA.find(kind), `the metadata !${kind}`, line);
    if (!detail.signature || instr.opcode.name === 'dbg') return;
    if (this.isNew(detail.signature)) {
      this.checkPassing(detail.signature, line);
      this.checkCallAttributes(detail.signature, line, true);
    }
    const intrinsic = intrinsicName(instr);
    for (const { tag } of intrinsic === 'assume' ? [] : (detail.bundles ?? []))
      this.judge(attributes.OPERAND_BUNDLES.find(tag), `the operand bundle '${tag}'`, line);
    if (intrinsic === undefined) this.checkCallee(instr);
  }

  private isNew(request: Signature | string): boolean {
    if (this.checked.has(request)) return false;
    this.checked.add(request);
    return true;
  }

  private checkCallee(call: Instr): void {
    const name = calleeName(call);
    const callee = name === undefined ? undefined : functionHeader(this.module, name);
    if (!callee) return;
    const complaint = (attribute: string): string | undefined => {
      const found = findAttribute(this.module, callee.signature.functionAttributes, attribute);
      return found && `the call to ${callee.name} is marked '${attribute}': ${found.value ?? ''}`;
    };
    const [error, warning] = [complaint('dontcall-error'), complaint('dontcall-warn')];
    if (error) this.refuse(new CompileError(error, call.line));
    if (warning) this.warnings.push({ message: warning, line: call.line });
    if (this.checkedCallees.has(callee.name)) return;
    this.checkedCallees.add(callee.name);
    // A definition is refused for an unknown attribute itself, and need not take its callers along.
    this.checkCallAttributes(callee.signature, call.line, !callee.defined);
  }

  /** Front ends repeat a function's options on its calls, where most of them ask for nothing. */
  private checkCallAttributes(signature: Signature, line: number, refusesUnknown: boolean): void {
    for (const attribute of this.expand(signature.functionAttributes)) {
      const treatment = this.treatmentOf(attribute);
      if (treatment ? treatment.outcome === 'refused' && treatment.bindsCallers : refusesUnknown)
        this.judge(treatment, `the attribute '${attribute.name}' of this call`, line);
    }
  }

  private treatmentOf({ name, value }: Attribute, fn?: Func): Treatment | undefined {
    return (
      this.target.functionAttributes.find(name, value, fn) ??
      attributes.FUNCTION_ATTRIBUTES.find(name, value, fn)
    );
  }

  /** LLVM takes a group that the module does not define to be empty. */
  private expand(list: readonly Attribute[]): Attribute[] {
    return expandGroups(this.module, list).filter(
      ({ name, text }) => !(name === text && name[0] === '#'),
    );
  }

  private judge(treatment: Treatment | undefined, request: string, line: number): void {
    if (!treatment) this.refuse(unsupported(request, UNKNOWN_WAY_ROUND, line));
    else if (treatment.outcome === 'refused')
      this.refuse(unsupported(`${treatment.feature} (${request})`, treatment.wayRound, line));
  }

  private refuse(error: CompileError): void {
    if (!this.refusals.has(error.message)) this.refusals.set(error.message, error);
  }
}

/** The last mention of a feature is the one that counts. */
function effectiveFeatures(features: readonly string[]): Iterable<string> {
  return new Map(features.filter(Boolean).map((one) => [one.slice(1), one])).values();
}
