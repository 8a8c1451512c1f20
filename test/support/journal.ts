/**
 * Makes a long campaign resumable. When `SPILLWAY_JOURNAL` names a file, each outcome is added to it
 * as a line of JSON, and one that is there already is not worked out again.
 */
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

const PATH = process.env.SPILLWAY_JOURNAL;
const lines = PATH && existsSync(PATH) ? readFileSync(PATH, 'utf8').split('\n') : [];
const known = new Map(lines.filter(Boolean).map((line) => JSON.parse(line) as [string, unknown]));

export async function journaled<Outcome>(key: string, work: () => Promise<Outcome>) {
  if (known.has(key)) return known.get(key) as Outcome;
  const outcome = await work();
  if (PATH) appendFileSync(PATH, `${JSON.stringify([key, outcome])}\n`);
  return outcome;
}
