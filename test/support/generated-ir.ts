/** Modules of any size in a few shapes, for tests of scale. */

const HEADER = `target triple = "aarch64-unknown-linux-gnu"
declare i32 @consume(i32)
`;

function repeat(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

function chain(name: string, instructions: number): string {
  const rounds = Math.ceil(instructions / 5);
  const round = (index: number): string => `
  %at${index} = getelementptr i32, ptr %p, i32 ${index % 500}
  %loaded${index} = load i32, ptr %at${index}
  %mixed${index} = xor i32 %loaded${index}, %v${Math.max(0, index - 12)}
  %v${index + 1} = ${index % 8 === 7 ? `call i32 @consume(i32 %mixed${index})` : `mul i32 %mixed${index}, %v${index}`}
  store i32 %v${index + 1}, ptr %at${index}`;
  return `define i32 @${name}(ptr %p, i32 %v0) {${repeat(rounds, round)}\n  ret i32 %v${rounds}\n}\n`;
}

export function straightLine(instructions: number): string {
  return HEADER + chain('straight', instructions);
}

export function manyFunctions(count: number): string {
  return HEADER + repeat(count, (index) => chain(`f${index}`, 60));
}

/** A run of if-then triangles. */
export function manyBlocks(count: number): string {
  const triangles = Math.ceil(count / 2);
  const triangle = (index: number): string => `
  %less${index} = icmp slt i32 %v${index}, %limit
  br i1 %less${index}, label %then${index}, label %join${index + 1}
then${index}:
  %called${index} = call i32 @consume(i32 %v${index})
  br label %join${index + 1}
join${index + 1}:
  %v${index + 1} = phi i32 [ %called${index}, %then${index} ], [ %v${index}, %join${index} ]`;
  const body = repeat(triangles, triangle);
  return `${HEADER}define i32 @blocks(i32 %v0, i32 %limit) {\njoin0:${body}\n  ret i32 %v${triangles}\n}\n`;
}

export function hugeSwitch(cases: number): string {
  const arm = (index: number): string => `case${index}:
  %sum${index} = add i32 %y, ${index}
  %v${index} = call i32 @consume(i32 %sum${index})
  br label %end`;
  return `${HEADER}define i32 @choose(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %end [
${repeat(cases, (index) => `    i32 ${2 * index}, label %case${index}`)}
  ]
${repeat(cases, arm)}
end:
  %result = phi i32 [ 0, %entry ]${repeat(cases, (index) => `, [ %v${index}, %case${index} ]`)}
  %total = add i32 %result, %y
  ret i32 %total
}
`;
}
