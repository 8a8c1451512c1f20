/** Reduces a window's fault to a file, or reports it in a folder. */
import type { Answer, Argument } from '../../src-core/session/host/bridge.ts';
import { exactQuery } from '../services/find-function.ts';
import { knownCulprit } from '../services/reduce/fault.ts';
import { extensionOf, storedCommands } from '../services/reduce/recipe.ts';
import { refuseOverwrite } from '../system/same-file.ts';
import { runJob } from '../workers/run-job.ts';
import { chooseDestination, chooseNewFolder } from './dialogs.ts';
import { recordSurveyed } from './surveys.ts';
import type { Workspace } from './workspace.ts';

type Request = Argument<'reduce'>;

export async function reduce(workspace: Workspace, request: Request): Promise<Answer<'reduce'>> {
  const { copy, window, controls } = workspace;
  const asked = await prepared(workspace, request);
  if (!asked) return undefined;
  const extension = extensionOf(copy.moduleSource(copy.modules()[0].id)?.text ?? '');
  const path = await chooseDestination(window, `reduced.${extension}`);
  if (path === undefined) return undefined;
  refuseOverwrite([copy.savedPath], [path]);
  return { ...(await runJob('reduce', { ...asked, output: path }, controls)), path };
}

export async function report(workspace: Workspace, request: Request): Promise<Answer<'report'>> {
  const asked = await prepared(workspace, request);
  const output = asked && (await chooseNewFolder(workspace.window, 'report'));
  return asked && output ? runJob('report', { ...asked, output }, workspace.controls) : undefined;
}

/** Undefined unless the user agrees to what will run. */
async function prepared(
  workspace: Workspace,
  { function: id }: Request,
): Promise<{ session: string; function: string | undefined } | undefined> {
  const { copy, consent } = workspace;
  await workspace.untilWhole();
  const culprit = id === undefined ? knownCulprit(copy, undefined) : copy.function(id);
  const agrees =
    (await consent.mayRunPlugins(copy, copy.info.options.plugins)) &&
    (await consent.mayRunAll(
      copy,
      storedCommands(copy, culprit),
      'Reducing runs this command many times, and the code that it makes.',
    ));
  if (!agrees) return undefined;
  await recordSurveyed(workspace, copy, culprit ? [culprit] : copy.functions());
  const entry = culprit && copy.function(culprit.id);
  return { session: copy.path, function: entry && exactQuery(entry) };
}
