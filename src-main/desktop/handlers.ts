/** What the main process does for each request of a window: the desktop's side of the `Host`. */
import { resolve } from 'node:path';
import { isSourceCode } from '../services/clang.ts';
import { exactQuery } from '../services/find-function.ts';
import { WorkingCopy } from '../store/working-copy.ts';
import { runJob } from '../workers/run-job.ts';
import { bisect, keepMarks } from './bisecting.ts';
import { chooseFile } from './dialogs.ts';
import { abandonedDrafts, checkedDraft } from './drafts.ts';
import { exampleCards } from './examples.ts';
import { disclosures, exportFunctions, exportState, exportText } from './exporting.ts';
import { fork, originalOf } from './forks.ts';
import type { Handlers } from './gateway.ts';
import { open } from './opening.ts';
import { recentFiles } from './recent.ts';
import { reduce, report } from './reducing.ts';
import { remake } from './remaking.ts';
import { chooseRival, comparedFunction, openRival, rank, rerun } from './rivals.ts';
import { formFor } from './source-forms.ts';
import { recordFunction } from './surveys.ts';
import { createWindow } from './window.ts';

export const HANDLERS: Handlers = {
  session: (workspace) => workspace.view(),
  recording: ({ copy }, id) => copy.recording(id),
  machine: ({ copy }, id) => copy.machine(id),
  assembly: ({ copy }, id) => runJob('assembly', { session: copy.path, function: id }),
  source: ({ copy }, id) => runJob('source', { session: copy.path, function: id }),
  profile: ({ copy }, id) => runJob('profile', { session: copy.path, function: id }),

  start: () => ({ recent: recentFiles(), examples: exampleCards() }),
  pending: (workspace) => workspace.takePending(),
  newWindow: () => createWindow(),
  abandonedDrafts,
  discardDraft: (_, draft) => WorkingCopy.discardAbandoned(checkedDraft(draft)),
  choose: async ({ window, consent }, what) => {
    const path = await chooseFile(window, what);
    if (what === 'plugin' && path !== undefined) consent.allowPlugin(path);
    return path;
  },
  cancel: (workspace) => workspace.cancelJobs(),

  open,
  sourceForm: (_, path) => (isSourceCode(path) ? formFor(resolve(path)) : undefined),
  followCompile: (workspace, request) => workspace.followCompile(request),
  stopCompile: ({ live }) => live?.stop(),
  capture: open,
  compile: remake,
  compilerChoices: ({ consent, current }, { triple, plugins }) =>
    runJob('choices', { triple, plugins: consent.allowedPlugins(current, plugins) }),
  fork,
  close: async (workspace) => {
    const closes = await workspace.mayLeave();
    if (closes) workspace.release();
    return closes;
  },
  compare: async (workspace, { path }) => {
    const { copy, controls } = workspace;
    await workspace.untilWhole();
    return runJob('diff', { left: copy.path, right: path ?? originalOf(copy) }, controls);
  },

  recordFunction,
  chooseRival,
  rerun,
  rank,
  comparedFunction,
  openRival,
  reduce,
  report,

  save: (workspace, { as }) => workspace.save(as),
  keepView: (workspace, view) => workspace.keepView(view),
  putBookmark: (workspace, mark) =>
    workspace.edit((copy) => {
      const known = copy
        .bookmarks()
        .find((each) => each.function === mark.function && each.step === mark.step);
      copy.putBookmark({ label: '', note: '', ...known, ...mark });
    }),
  removeBookmark: (workspace, id) => workspace.edit((copy) => copy.removeBookmark(id)),

  run: ({ copy, controls }, request) => {
    const query = exactQuery(copy.function(request.function));
    return runJob('run', { ...request, session: copy.path, function: query }, controls);
  },
  bisect,
  keepMarks,

  exportState,
  exportText,
  exportFunctions,
  disclosures,
};
