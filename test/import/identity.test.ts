import { expect, test } from 'vitest';
import { importText, stepsOf } from '../support/imported.ts';
import { machineDump } from './sample-log.ts';

test('a tied instruction stays itself when a copy is put ahead of it', () => {
  const dump = (pass: string, ...lines: string[]) =>
    machineDump(`A pass (${pass})`, 'NoPHIs', ['%0:gr32 = COPY $edi', ...lines, 'RET 0, %1:gr32']);
  const log =
    dump('verify', '%1:gr32 = ADD32ri %0:gr32(tied-def 0), 5') +
    dump(
      'twoaddressinstruction',
      '%1:gr32 = COPY %0:gr32',
      '%1:gr32 = ADD32ri %1:gr32(tied-def 0), 5',
    );
  const [{ timeline }] = importText(log).functions;
  const idOfAdd = (step: number) =>
    timeline
      .seek(step)
      .instrs()
      .find(({ opcode }) => opcode.name === 'ADD32ri')!.id;
  expect(idOfAdd(1)).toBe(idOfAdd(0));
});

test('numbered values keep their identity when blocks of like lines are merged', () => {
  const dump = (pass: string, hasBlocks: boolean) => {
    let next = 2;
    const lines = Array.from({ length: 40 }, () => {
      const head = hasBlocks ? [`  br label %${next}`, '', `${next++}:`] : [];
      const [loaded, sum] = [next++, next++];
      return [
        ...head,
        `  %${loaded} = load i32, ptr %0`,
        `  %${sum} = add i32 %${loaded}, 1`,
        `  store i32 %${sum}, ptr %0`,
      ];
    });
    return `*** IR Dump After ${pass} on f ***\ndefine void @f(ptr %0) {\n${lines.flat().join('\n')}\n  ret void\n}\n`;
  };
  const [imported] = importText(
    dump('VerifierPass', true) + dump('SimplifyCFGPass', false),
  ).functions;
  expect(stepsOf(imported)[1].reason).toMatchObject({ added: 0, removed: 40, changed: 0 });
});

test('an instruction that only gains a flag has changed', () => {
  const dump = (pass: string, flag: string) =>
    `*** IR Dump After ${pass} on f ***\ndefine i32 @f(i8 %0) {\n  %2 = zext ${flag}i8 %0 to i32\n  ret i32 %2\n}\n`;
  const [imported] = importText(dump('VerifierPass', '') + dump('SCCPPass', 'nneg ')).functions;
  expect(stepsOf(imported)[1].reason).toMatchObject({ added: 0, removed: 0, changed: 1 });
});
