/** The form that opening C or C++ shows: what it starts from, and what its answers mean. */
import { app } from 'electron';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { z } from 'zod';
import type { SourceForm } from '../../src-core/session/host/requests.ts';
import type { SourceBuild } from '../services/source-settings.ts';
import { writeFileAtomically } from '../system/atomic-file.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { sourceForm } from './contract/arguments.ts';

const KEPT = 100;
const remembered = z.array(z.object({ path: z.string(), form: sourceForm }));

/** The answers that were given for this file, or else the last for its folder, or else the last. */
export function formFor(path: string): SourceForm {
  const known = rememberedForms();
  const near =
    known.find((entry) => entry.path === path) ??
    known.find((entry) => dirname(entry.path) === dirname(path));
  if (near) return near.form;
  // Another project's include paths and macros would mean nothing here.
  if (known.length > 0) return { ...known[0].form, arguments: '' };
  const hasBackEnd = process.arch === 'arm64' && process.platform === 'linux';
  return { compiler: hasBackEnd ? 'spillway' : 'llvm', level: 'O2', arguments: '' };
}

export function rememberForm(path: string, form: SourceForm): void {
  const others = rememberedForms().filter((entry) => entry.path !== path);
  writeFileAtomically(listPath(), JSON.stringify([{ path, form }, ...others].slice(0, KEPT)));
}

/** Clang runs in the file's folder, unless an `earlier` build of it ran elsewhere. */
export function buildFrom(file: string, form: SourceForm, earlier?: SourceBuild): SourceBuild {
  const { arguments: text, ...choices } = form;
  const isSame = earlier && text === formOf(earlier).arguments;
  const own = isSame ? earlier.clang.arguments : parseArgsStringToArgv(text);
  return {
    file,
    ...choices,
    clang: { directory: dirname(file), ...earlier?.clang, arguments: own },
  };
}

export function formOf({ compiler, target, level, clang }: SourceBuild): SourceForm {
  return { compiler, target, level, arguments: quoteCommand(clang.arguments ?? []) };
}

function listPath(): string {
  return join(app.getPath('userData'), 'source-forms.json');
}

/** The latest is first. */
function rememberedForms(): z.infer<typeof remembered> {
  try {
    return remembered.parse(JSON.parse(readFileSync(listPath(), 'utf8')));
  } catch {
    // There is no list before the first C file is opened.
    return [];
  }
}
