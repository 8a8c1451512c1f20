/** Checks the rows of a session as they are read, since the file may come from anywhere. */
import * as z from 'zod';
import type { Bookmark, Finding, FunctionEntry, ModuleEntry, SessionInfo } from './types.ts';

const count = z.int().nonnegative();
const bytes = z.instanceof(Uint8Array);

function json<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((text) => JSON.parse(String(text)) as unknown, schema);
}

/** SQL's NULL becomes `undefined`. */
function maybe<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.nullable().transform((value) => value ?? undefined);
}

const flag = count.transform(Boolean);
const names = z.array(z.string());
const stepOf = z.object({ function: z.string(), step: count });

const problem = z.looseObject({
  message: z.string(),
  line: count.optional(),
  pass: z.string().optional(),
  stack: z.string().optional(),
});

const options = z.looseObject({
  target: z.string().optional(),
  level: z.enum(['O0', 'O2', 'Os', 'Oz']).optional(),
  passes: names.optional(),
  settings: z.record(z.string(), z.union([z.number(), z.boolean()])).optional(),
  skip: stepOf.optional(),
  plugins: names.optional(),
  faults: names.optional(),
});

export const infoRow: z.ZodType<SessionInfo> = z.object({
  origin: json(
    z.object({
      kind: z.enum(['compiled', 'imported', 'captured', 'reconstructed']),
      path: z.string().optional(),
      command: z.object({ argv: names, directory: z.string() }).optional(),
      toolVersion: z.string().optional(),
    }),
  ),
  options: json(options),
  recordedBy: json(z.string()),
  complete: json(z.boolean()),
  notices: json(names),
});

export const moduleRow: z.ZodType<ModuleEntry> = z.object({
  id: count,
  name: z.string(),
  triple: maybe(z.string()),
  hasSource: flag,
});

export const functionRow: z.ZodType<FunctionEntry> = z.object({
  id: count,
  module: count,
  name: z.string(),
  status: z.enum(['ok', 'failed', 'broken']),
  steps: count,
  hasTimeline: flag,
  size: maybe(count),
  spills: maybe(count),
  target: maybe(json(z.object({ triple: z.string(), cpu: z.string(), features: names }))),
  error: maybe(json(problem)),
  warnings: json(z.array(problem)),
});

export const passRow = z.object({ name: z.string(), firstStep: count, lastStep: count });

export const timelineRow = z.object({
  kindNames: json(names),
  stepKinds: json(z.instanceof(Array)),
  checkpoints: json(z.array(z.tuple([count, z.number()]))),
  data: bytes,
});

export const textRow = z.object({ path: z.string(), text: bytes });

export const bookmarkRow: z.ZodType<Bookmark> = z.object({
  id: count,
  function: count,
  step: count,
  label: z.string(),
  note: z.string(),
});

export const findingRow: z.ZodType<Finding> = z.object({
  id: count,
  function: count,
  verdict: z.enum(['broken', 'clean', 'inconclusive']),
  step: maybe(count),
  result: json(z.unknown()),
});
