import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { reconstructAllocation } from '../../../src-core/import/reconstruction/index.ts';
import { parseModule } from '../../../src-core/ir/parser/index.ts';
import { bisectImported, importText, type ImportedFunction } from '../../support/imported.ts';
import { FULL } from '../../support/process.ts';
import { irOf } from '../support/programs.ts';
import { TARGET_NAMES } from '../support/toolchain.ts';
import { logOf, VARIED, variedIr } from './logs.ts';

/** Changes the dumps of `many`, from the first after a pass onward. */
function corrupt(log: string, pass: string, change: (dump: string) => string): ImportedFunction {
  const dumps = log.split(/^(?=.{0,2}\*\*\* IR Dump)/m);
  const isOfMany = (dump: string) =>
    /^(# Machine code for function many:|define .*@many\()/m.test(dump);
  const first = dumps.findIndex((dump) => isOfMany(dump) && dump.split('\n')[0].includes(pass));
  expect(change(dumps[first]), `the dump after ${pass}`).not.toBe(dumps[first]);
  const changed = dumps.map((dump, index) =>
    index >= first && isOfMany(dump) ? change(dump) : dump,
  );
  return importText(changed.join('')).functions.find(({ name }) => name === 'many')!;
}

const wrongOperation = (dump: string) =>
  dump.replace(/(define .*@many\([^}]*) xor /, '$1 or ').replace(/EOR/, 'ORR');
/** The exclusive or reads one register twice. */
const wrongRegister = (dump: string) =>
  dump.replace(
    /(EOR\w* .*?)(?:killed )?(?:renamable )?(\$[rx]\w+)((?:\(tied-def 0\))?, )(?:killed )?(?:renamable )?\$\w+/,
    '$1$2$3$2',
  );

describe.each(['thumbv6m-none-eabi', 'thumbv7m-none-eabi', 'aarch64-linux-gnu'])(
  'llc for %s',
  (triple) => {
    const log = () => logOf('llc-22', '-O2', '-print-after-all', variedIr(22, triple, '-O2'));

    it.each([
      ['codegenprepare', 'codegenprepare', wrongOperation],
      ['machine-sink', 'machine-sink', wrongOperation],
      ['greedy', 'greedy', wrongOperation],
      ['virtregrewriter', 'greedy, virtregrewriter', wrongRegister],
      ['block-placement', 'block-placement', wrongRegister],
    ])('a fault put in at %s is blamed on %s', async (from, pass, change) => {
      const result = await bisectImported(corrupt(log(), `(${from})`, change));
      expect(result).toMatchObject({ verdict: 'broken', pass, oracle: 'execution' });
    });

    it('clears the untouched log', async () => {
      for (const imported of importText(log()).functions) {
        expect(await bisectImported(imported), imported.name).toMatchObject({ verdict: 'clean' });
      }
    });
  },
);

describe("clang's whole pipeline", () => {
  const log = () =>
    logOf(
      'clang-22',
      '--target=thumbv7m-none-eabi',
      '-O2',
      '-c',
      '-mllvm',
      '-print-after-all',
      VARIED,
    );

  it('accuses nothing', async () => {
    for (const imported of importText(log()).functions) {
      const verdict = imported.name === 'scaled' ? 'inconclusive' : 'clean';
      expect(await bisectImported(imported), imported.name).toMatchObject({ verdict });
    }
  });

  it('names a pass of the optimiser', async () => {
    const result = await bisectImported(corrupt(log(), 'GVNPass', wrongOperation));
    expect(result).toMatchObject({ verdict: 'broken', pass: 'GVNPass' });
  });
});

const BUILDS = TARGET_NAMES.flatMap((target) =>
  FULL
    ? ['stb', 'xxhash'].flatMap((program) =>
        (['O2', 'Oz'] as const).map((level) => ({ program, target, level })),
      )
    : target === 'thumbv7m'
      ? [{ program: 'xxhash', target, level: 'Oz' as const }]
      : [],
);

const total = { ours: 0, llvm: 0 };

describe.each(BUILDS)("llc's log of $program for $target at -$level", ({ program, ...build }) => {
  const functions = () => {
    const path = irOf(program, { ...build, scalar: true });
    const flags = ['-print-changed=quiet', '-print-after=pre-isel-intrinsic-lowering'];
    const module = { path, text: readFileSync(path, 'utf8') };
    return importText(logOf('llc-22', '-O2', ...flags, path), { module }).functions.filter(
      ({ name }) => !name.startsWith('OUTLINED_FUNCTION_'),
    );
  };

  it(
    'has no function accused, and a verdict on most',
    async () => {
      const results = [];
      for (const imported of functions()) results.push(await bisectImported(imported, 0.1));
      expect(results.filter(({ verdict }) => verdict === 'broken')).toEqual([]);
      expect(results.filter(({ verdict }) => verdict === 'clean').length).toBeGreaterThan(
        0.8 * results.length,
      );
    },
    30 * 60_000,
  );

  it(
    'is allocated again',
    () => {
      const all = functions();
      let rerun = 0;
      for (const { timeline, target, module } of all) {
        if (!timeline.passes.some(({ name }) => name === 'greedy')) continue;
        const { ours, llvm, result } = reconstructAllocation(
          timeline,
          target,
          parseModule(module.source!),
        );
        expect(result.failure, result.name).toBeUndefined();
        total.ours += ours!.spills.weighted + ours!.reloads.weighted;
        total.llvm += llvm.spills.weighted + llvm.reloads.weighted;
        rerun++;
      }
      expect(rerun).toBeGreaterThan(0.9 * all.length);
    },
    30 * 60_000,
  );
});

it('spills and reloads about as much as LLVM over those logs', () => {
  expect(total.llvm).toBeGreaterThan(0);
  expect(total.ours).toBeLessThanOrEqual(1.1 * total.llvm);
});
