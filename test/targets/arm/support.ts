/** Compiles small functions for Thumb, and lists the instructions that come out. */
import { timeTravel, type Trip } from '../../support/time-travel.ts';

export const V6M = 'thumbv6m-none-eabi';
export const V7M = 'thumbv7m-none-eabi';

export function compileFor(target: string, text: string, options: Trip = {}) {
  const trip = timeTravel(text, { target, ...options });
  const lines = trip.assembly.split('\n').map((line) => line.trim());
  const code = lines.filter((line) => /^[a-z]/.test(line) && !line.endsWith(':'));
  const rules = trip.steps.map(({ reason }) => reason.rule);
  return { ...trip, code, mnemonics: code.map((line) => line.split(' ')[0]), rules };
}

/** MIR for a function whose registers are allocated. */
export function machineFunction(body: string) {
  const indented = body
    .trim()
    .replace(/^\s*(bb\.)?/gm, (_, label = '') => (label ? `  ${label}` : '    '));
  return `---\nname: f\ntracksRegLiveness: true\nbody: |\n${indented.replaceAll(' AL', ' 14, $noreg')}\n...\n`;
}

/** The instructions of a listing, without labels, edges and "always" predicates. */
export function instructionsOf(listing: string) {
  const lines = listing
    .split('\n')
    .map((line) => line.trim().replace(/,? 14( \/\* CC::al \*\/)?, \$noreg/, ''));
  return lines.filter((line) => /\b(t2?[A-Z]\w*|COPY)\b/.test(line));
}
