/** Checks the argument of each request, since the main process does not trust a page. */
import { z } from 'zod';
import { COMPARED_MEASURES } from '../../../src-core/analysis/comparison/parting.ts';
import type { Argument, RequestName } from '../../../src-core/session/host/bridge.ts';
import { savedView } from '../../../src-core/session/saved-view.ts';

const id = z.int().nonnegative();
const ids = z.array(id).min(1).readonly();
const text = z.string();
const texts = z.array(text).readonly();
const nothing = z.undefined();
const state = { function: id, step: id };

const level = z.enum(['O0', 'O2', 'Os', 'Oz']);

export const sourceForm = z.object({
  compiler: z.enum(['spillway', 'llvm']),
  target: text.optional(),
  level: level.optional(),
  arguments: text,
});

const options = z.object({
  target: text.optional(),
  level: level.optional(),
  passes: texts.optional(),
  startBefore: text.optional(),
  stopAfter: text.optional(),
  settings: z.record(text, z.union([z.number(), z.boolean()])).optional(),
  plugins: texts.optional(),
  faults: texts.optional(),
  verify: z.boolean().optional(),
  functionSections: z.boolean().optional(),
  dataSections: z.boolean().optional(),
});

export const ARGUMENTS: { readonly [Name in RequestName]: z.ZodType<Argument<Name>> } = {
  session: nothing,
  recording: id,
  machine: id,
  assembly: id,
  source: id,
  profile: id,

  start: nothing,
  pending: nothing,
  newWindow: nothing,
  abandonedDrafts: nothing,
  discardDraft: text,
  choose: z.enum(['input', 'session', 'plugin', 'folder']),
  cancel: nothing,

  open: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('file'),
      path: text,
      options: options.optional(),
      source: sourceForm.optional(),
    }),
    z.object({ kind: z.literal('text'), text, options: options.optional() }),
    z.object({ kind: z.literal('example'), id: text }),
    z.object({ kind: z.literal('draft'), draft: text }),
  ]),
  sourceForm: text,
  followCompile: z.object({ compile: id, function: id.optional() }),
  stopCompile: nothing,
  capture: z.object({
    kind: z.literal('capture'),
    scope: z.enum(['build', 'database']).optional(),
    command: text,
    directory: text,
    function: text,
  }),
  compile: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('recompile'), options, source: sourceForm.optional() }),
    z.object({ kind: z.literal('reload') }),
    z.object({ kind: z.literal('module'), path: text }),
  ]),
  compilerChoices: z.object({ triple: text.optional(), plugins: texts.optional() }),
  fork: z.object({ kind: z.enum(['skip', 'reallocate']), ...state }),
  close: nothing,
  compare: z.object({ path: text.optional() }),

  recordFunction: id,
  chooseRival: nothing,
  rerun: z.object({ tool: text, arguments: text }),
  rank: z.enum(COMPARED_MEASURES),
  comparedFunction: z.object({ before: id.optional(), after: id.optional() }),
  openRival: nothing,
  reduce: z.object({ function: id.optional() }),
  report: z.object({ function: id.optional() }),

  save: z.object({ as: z.boolean() }),
  keepView: savedView,
  putBookmark: z.object({ ...state, label: text.optional(), note: text.optional() }),
  removeBookmark: id,

  run: z.object({
    ...state,
    arguments: texts.optional(),
    seed: id.optional(),
    overrides: z
      .array(z.tuple([z.int(), text.regex(/^(-?\d+|poison)$/)]).readonly())
      .readonly()
      .optional(),
  }),
  bisect: z.object({
    function: id.optional(),
    triesOthers: z.boolean(),
    match: text.optional(),
    test: text.optional(),
    testAsm: text.optional(),
  }),
  keepMarks: z.object({ function: id, good: id, bad: id }),

  exportState: z.object(state),
  exportText: z.object({ name: text, extension: z.literal('svg'), text }),
  exportFunctions: z.object({
    functions: ids,
    format: z.enum(['html', 'md', 'spillway']),
    step: id.optional(),
    finding: id.optional(),
  }),
  disclosures: ids,
};
