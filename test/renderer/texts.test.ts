/** What the window gets from a function's module, and how it lines texts up. */
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseModule } from '../../src-core/ir/parser/index.ts';
import type { RunReport } from '../../src-core/session/reports/run.ts';
import { profileModule } from '../../src-main/services/function-texts.ts';
import { importDumps } from '../../src-main/services/import/index.ts';
import { sourceView } from '../../src-main/services/source-view.ts';
import { withSession } from '../../src-main/store/session.ts';
import { textOf } from '../../src-renderer/replay/speller.ts';
import { executionRows } from '../../src-renderer/views/bisect/executions.ts';
import { flowOf } from '../../src-renderer/replay/flow.ts';
import { assemblyTokens, isDirective } from '../../src-renderer/views/text/assembly-tokens.ts';
import { machineDump } from '../import/sample-log.ts';
import { scratchFolder } from '../support/scratch.ts';
import { load, recorded } from './support.ts';

const addressOf = (session: string) =>
  withSession(session, (open) => ({ session, function: open.functions()[0].id }));

it('weighs the branches of IR by !prof and by cold calls', async () => {
  const text = `declare void @"give up"() #0
define void @f(i1 %a, i1 %b) {
  br i1 %a, label %next, label %done, !prof !4
next:
  br i1 %b, label %rare, label %done
rare:
  call void @"give up"()
  br label %done
done:
  ret void
}
attributes #0 = { cold nounwind }
!4 = !{!"branch_weights", i32 3, i32 1}
`;
  const session = await recorded({ path: 'f.ll', text }, { passes: [] });
  const module = parseModule({ path: '', text: await profileModule(await addressOf(session)) });
  const fn = (await load(session, 'f')).timeline.seek(0);
  const [, next, rare] = flowOf(fn, module)!.frequencies;
  expect(next).toBe(0.75);
  expect(rare).toBeCloseTo(0.75 / 17, 4);
});

describe('the source of an import', () => {
  const body = (first: string, second: string) => `define i32 @twice(i32 %0) !dbg !1 {
  %2 = add i32 %0, %0, !dbg ${first}
  ret i32 %2, !dbg ${second}
}
`;
  const module = `; ModuleID = 'twice.c'
target triple = "thumbv7m-none-eabi"
${body('!2', '!3')}!0 = !DIFile(filename: "twice.c", directory: ".", checksumkind: CSK_MD5, checksum: "67e9dc9ea295d4e8463686531fcb0b1c")
!1 = distinct !DISubprogram(name: "twice", file: !0, line: 1)
!2 = !DILocation(line: 2, scope: !1)
!3 = !DILocation(line: 3, scope: !1)
`;
  // The dump of the function numbers its locations the other way round.
  const log =
    `*** IR Dump After Pre-ISel Intrinsic Lowering (pre-isel-intrinsic-lowering) ***\n${module}` +
    `*** IR Dump After CodeGen Prepare (codegenprepare) ***\n${body('!3', '!2')}` +
    machineDump('ARM Instruction Selection (amdgpu-isel)', 'IsSSA', [
      '$r0 = t2LSLri $r0, 1, 14, $noreg, $noreg, debug-location !9; twice.c:2:9 @[ other.c:7:1 ]',
      'tBX_RET 14, $noreg, implicit $r0',
    ]);

  async function imported(embedSources: boolean) {
    const record = scratchFolder()('twice.spillway');
    const path = join(dirname(record), 'twice.log');
    writeFileSync(path, log);
    writeFileSync(join(dirname(record), 'twice.c'), 'the source');
    await importDumps({ log: path, record, embedSources });
    return { record, ...(await sourceView(await addressOf(record))) };
  }

  it('comes from the module for IR, and from comments for machine code', async () => {
    const { record, files, places } = await imported(true);
    const { allInstrs } = (await load(record, 'twice')).timeline.fn;
    expect(files.slice(1)).toEqual([{ path: './twice.c', text: 'the source' }]);
    expect(
      allInstrs.map(({ id, opcode }) => [opcode.name, places[id].file, places[id].line]),
    ).toEqual([
      ['add', 1, 2],
      ['ret', 1, 3],
      ['t2LSLri', 1, 2],
      ['tBX_RET', 0, 0],
    ]);
  });

  it('is left out on request', async () => {
    expect((await imported(false)).files[1].text).toBeUndefined();
  });
});

it('shows two long executions around their first difference', () => {
  const run = (odd: string, memory: object[]) =>
    ({
      events: Array.from({ length: 200 }, (_, at) => ({ text: at === 100 ? odd : `call ${at}` })),
      memory,
      ending: 'returned',
    }) as unknown as RunReport;
  const [first, second] = ['a', 'b'].map((address) => ({ address, bytes: '01' }));
  const rows = executionRows([run('left', [second]), run('right', [first, second])]);
  expect(rows[0]).toEqual({ omitted: 97 });
  expect(rows.flatMap((row) => ('cells' in row && row.differs ? [row.cells] : []))).toEqual([
    ['left', 'right'],
    [undefined, '[a] = 01'],
  ]);
});

it('colours assembly without changing it', () => {
  const line = '\tldr\tx8, [sp, w1, sxtw #-3] // a<b>';
  const tokens = assemblyTokens(line);
  const ofKind = (wanted: string) =>
    tokens.flatMap(({ kind, text }) => (kind === wanted ? text : []));
  expect(textOf(tokens)).toBe(line);
  expect(['opcode', 'physical', 'number'].map(ofKind)).toEqual([
    ['ldr'],
    ['x8', 'sp', 'w1'],
    ['#-3'],
  ]);
});

it("reads LLVM's x86 assembly, and counts its notes for the debugger as directives", () => {
  const tokens = assemblyTokens('\taddq\t$8, 16(%rsp)   # 8-byte Folded Spill');
  const ofKind = (wanted: string) =>
    tokens.flatMap(({ kind, text }) => (kind === wanted ? text : []));
  expect(['physical', 'number', 'metadata'].map(ofKind)).toEqual([
    ['%rsp'],
    ['$8', '16'],
    ['# 8-byte Folded Spill'],
  ]);
  const lines = ['\t#DEBUG_VALUE: f:x <- $eax', '.Ltmp3:', '.LBB0_3:', '# %bb.2:'];
  expect(lines.map(isDirective)).toEqual([true, true, false, false]);
});
