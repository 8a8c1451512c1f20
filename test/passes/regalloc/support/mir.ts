/** Wraps the body of a test function in a MIR file. */
import { AARCH64, THUMB, THUMB2, type Dialect } from './dialects.ts';

export const AL = '14, $noreg';
export const RETURN = THUMB.return;
export const CALL = `tBL ${AL}, @sink, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit $r0, implicit $r1, implicit-def $r0`;

export function mirFile({ triple, constants }: Dialect, body: string): string {
  return `--- |
  target triple = "${triple}"
  declare i32 @sink(i32, i32)
  define i32 @f(i32 %a, i32 %b) { unreachable }
...
---
name: f
tracksRegLiveness: true
frameInfo: { hasCalls: true, adjustsStack: true }
constants: ${constants}
body: |
${body.replace(/^\n/, '')}
...
`;
}

export const thumb = (body: string) => mirFile(THUMB, body);
export const thumb2 = (body: string) => mirFile(THUMB2, body);
export const aarch64 = (body: string) => mirFile(AARCH64, body);

/** The lines of one block of a listing. */
export function blockOf(listing: string, number: number): string {
  return listing.split(/^(?=bb\.)/m).find((block) => new RegExp(`^bb\\.${number}\\b`).test(block))!;
}

export function count(listing: string, pattern: string): number {
  return listing.split(pattern).length - 1;
}
