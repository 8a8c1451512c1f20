/** Reads the constraint string of inline assembly. */

export interface AsmConstraint {
  readonly role: 'output' | 'input' | 'clobber' | 'label';
  /** As written, for messages. */
  readonly text: string;
  readonly earlyClobber: boolean;
  /** The operand is a pointer to the value. */
  readonly indirect: boolean;
  /** What will do, in any alternative: letters such as `r` and `Uq`, `{r0}`, or a tied output's number. */
  readonly codes: readonly string[];
}

const ROLES: Readonly<Record<string, AsmConstraint['role'] | undefined>> = {
  '=': 'output',
  '~': 'clobber',
  '!': 'label',
};

const MEMORY_ONLY = /^([moQ]|U.+)$/;

export function parseConstraints(constraints: string): AsmConstraint[] {
  if (constraints === '') return [];
  return constraints.split(',').map((text) => {
    const [prefix] = /^[=~!]?[*&%]*/.exec(text) ?? [''];
    const codes = text.slice(prefix.length).match(/\{[^}]*\}|\d+|\^..|@3...|[^|]/g) ?? [];
    return {
      role: ROLES[text[0]] ?? 'input',
      text,
      earlyClobber: prefix.includes('&'),
      indirect: prefix.includes('*'),
      codes: codes.map((code) => code.replace(/^(\^|@3)/, '')),
    };
  });
}

/** The name inside `{r0}`. */
export function namedRegister({ codes }: AsmConstraint): string | undefined {
  return codes
    .find((code) => code.startsWith('{'))
    ?.slice(1, -1)
    .toLowerCase();
}

/** The number of the output that an input shares its register with. */
export function tiedOutput({ codes }: AsmConstraint): number | undefined {
  const code = codes.find((candidate) => /^\d/.test(candidate));
  return code === undefined ? undefined : Number(code);
}

export function allowsMemory({ codes }: AsmConstraint): boolean {
  return codes.some((code) => MEMORY_ONLY.test(code) || code === 'X' || code === 'g');
}

/** The codes that are left when memory is ruled out, as they are written. */
export function registerCodes({ codes }: AsmConstraint): string {
  return codes.filter((code) => !MEMORY_ONLY.test(code)).join('');
}
