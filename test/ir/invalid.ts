/** Functions that parse but are invalid, each with the rule that it breaks. */

const PARAMETERS = 'i32 %a, i1 %c, ptr %p, float %x';

export const INVALID_FUNCTIONS = [
  ['not-dominated', '%y = add i32 %z, 1\n %z = add i32 %a, 1\n ret void'],
  ['not-dominated', '%y = add i32 %y, 1\n ret void'],
  [
    'not-dominated',
    'br i1 %c, label %l, label %j\nl: %y = add i32 1, 1\n br label %j\nj: store i32 %y, ptr %p\n ret void',
  ],
  [
    'not-dominated',
    'br i1 %c, label %l, label %j\nl: %y = add i32 1, 1\n br label %j\nj: %z = phi i32 [%y, %l], [%y, %e]\n ret void',
  ],
  [
    'phi-predecessors',
    'br i1 %c, label %l, label %j\nl: br label %j\nj: %z = phi i32 [1, %l]\n ret void',
  ],
  ['phi-predecessors', 'br i1 %c, label %j, label %j\nj: %z = phi i32 [1, %e]\n ret void'],
  ['phi-predecessors', 'br label %j\nj: %z = phi i32 [1, %e], [2, %j]\n ret void'],
  [
    'phi-values-differ',
    'br i1 %c, label %j, label %j\nj: %z = phi i32 [1, %e], [2, %e]\n ret void',
  ],
  ['misplaced-phi', 'br label %j\nj: %y = add i32 1, 1\n %z = phi i32 [1, %e]\n ret void'],
  ['entry-has-predecessors', 'br label %e'],
  ['wrong-type', 'ret i32 %a'],
  ['wrong-type', 'br i32 %a, label %j, label %j\nj: ret void'],
  ['wrong-type', 'switch i32 %a, label %j [i32 1, label %j i32 1, label %j]\nj: ret void'],
  ['wrong-type', 'switch i32 %a, label %j [i8 1, label %j]\nj: ret void'],
  ...[
    'add float %x, %x',
    'fadd i32 %a, %a',
    'icmp eq float %x, %x',
    'zext i32 %a to i8',
    'bitcast i32 %a to i64',
    'bitcast ptr %p to i64',
    'select i32 %a, i8 1, i8 2',
    'select i1 %c, i8 1, i16 2',
    'load i32, i32 %a',
    'load atomic i32, ptr %p release, align 4',
    'getelementptr { i8, i8 }, ptr %p, i32 0, i32 %a',
    'getelementptr { i8, i8 }, ptr %p, i32 0, i32 2',
    'getelementptr i8, ptr %p, i32 0, i32 0',
    'insertvalue { i8 } undef, i32 %a, 0',
    'cmpxchg ptr %p, i32 1, i8 2 seq_cst seq_cst',
  ].map((instruction) => ['wrong-type', `%y = ${instruction}\n ret void`]),
].map(([rule, body]) => [rule, `define void @f(${PARAMETERS}) {\ne: ${body}\n}\n`]);
