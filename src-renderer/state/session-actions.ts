/** The commands on a session and on its chosen function, apart from moving and selecting. */
import type { Bookmark } from '../../src-core/session/contents.ts';
import type { Layout } from '../../src-core/session/saved-view.ts';
import { counted, fileName } from '../ui/format.ts';
import type { Actions, Scope } from './actions.ts';
import type { App } from './app.svelte.ts';
import * as panes from './panes.ts';

type SessionScope = Pick<Scope, 'app' | 'session'>;

const SOURCES_NAMED = 4;

const arrange =
  (change: Partial<Layout>) =>
  ({ session }: SessionScope): void => {
    Object.assign(session.layout, change);
    if (change.companion && session.debug) session.debug.diff = undefined;
  };

async function save({ app, session }: SessionScope, as: boolean): Promise<void> {
  await session.keepView();
  const saved = await app.host.save?.({ as });
  if (!saved) return;
  session.work = saved.work;
  if (saved.findings.length > session.findings.length) session.findings = saved.findings;
  const sources = session.layout.embedsSources ? session.data.sourcePaths : [];
  app.say(`Saved ${saved.work.savedPath}${embedded(sources)}`);
}

function embedded(paths: readonly string[]): string {
  if (paths.length === 0) return '';
  const names = paths.slice(0, SOURCES_NAMED).map(fileName).join(', ');
  const more = paths.length > SOURCES_NAMED ? ', …' : '';
  return `, with ${counted(paths.length, 'source file')} embedded: ${names}${more}`;
}

export async function removeBookmark(
  { app, session }: SessionScope,
  mark: Bookmark,
): Promise<void> {
  await session.removeBookmark(mark);
  if (mark.label || mark.note)
    app.say(`Removed the note at step ${mark.step}.`, 'bookmark.restore');
}

export async function announceExport(
  app: App,
  written: Promise<string | undefined> | undefined,
): Promise<void> {
  const path = await written;
  if (path !== undefined) app.say(`Wrote ${path}`);
}

async function compareWith(app: App, path: string | undefined): Promise<void> {
  const result = await app.during('Comparing', app.host.compare?.({ path }));
  app.comparison = result && {
    name: path && fileName(path),
    result,
  };
}

export const SESSION_ACTIONS = {
  'file.save': (scope) => save(scope, false),
  'file.saveAs': (scope) => save(scope, true),
  'file.details': ({ app }) => (app.dialog = 'details'),
  'file.close': async ({ app }) => (await app.host.close?.()) && app.send({ type: 'close' }),
  'functions.toggle': ({ session: { layout } }) => (layout.showsFunctions = !layout.showsFunctions),
  'functions.search': ({ app, session }) => {
    session.layout.showsFunctions = true;
    return app.focus('function-search');
  },
  'show.ranges': arrange({ companion: 'ranges' }),
  'show.graph': arrange({ companion: 'graph' }),
  'show.frame': arrange({ companion: 'frame' }),
  'show.assembly': arrange({ companion: 'assembly' }),
  'show.source': arrange({ companion: 'source' }),
  'show.classes': arrange({ companion: 'classes' }),
  'show.spills': arrange({ companion: 'spills' }),
  'show.history': arrange({ inspector: 'history' }),
  'show.steps': arrange({ inspector: 'steps' }),
  'show.passes': arrange({ inspector: 'passes' }),
  'show.notes': arrange({ inspector: 'notes' }),
  'pane.next': () => panes.focusNextPane(1),
  'pane.previous': () => panes.focusNextPane(-1),
  'scroll.up': () => panes.scrollByPage(-1),
  'scroll.down': () => panes.scrollByPage(1),
  'scroll.left': () => panes.scrollSideways(-1),
  'scroll.right': () => panes.scrollSideways(1),
  'bisect.all': ({ session }) => session.bisect({ triesOthers: true }),
  'compile.options': ({ app }) => (app.dialog = 'options'),
  'compile.reload': ({ app }) => app.open({ kind: 'reload' }),
  'bookmark.restore': ({ session }) => session.restoreBookmark(),
  'import.module': async ({ app }) => {
    const path = await app.host.choose?.('input');
    if (path !== undefined) app.open({ kind: 'module', path });
  },
  'session.compare': async ({ app }) => {
    const path = await app.host.choose?.('session');
    if (path !== undefined) await compareWith(app, path);
  },
  'session.compareOriginal': ({ app }) => compareWith(app, undefined),
} satisfies Actions<'app' | 'session'>;

async function fork({ app, session, debug }: Scope, kind: 'skip' | 'reallocate'): Promise<void> {
  await session.keepView();
  const job = app.host.fork?.({ kind, function: debug.entry.id, step: debug.step });
  await app.during('Compiling, for a window of its own', job);
}

export const FUNCTION_ACTIONS = {
  'export.state': ({ app, debug }) =>
    announceExport(app, app.host.exportState?.({ function: debug.entry.id, step: debug.step })),
  'export.chart': ({ app, debug }) => {
    const text = app.chartAsSvg?.();
    if (!text) return app.say('Show the live ranges, the graph or the classes first.');
    const name = `${debug.entry.name}-${debug.step}`;
    return announceExport(app, app.host.exportText?.({ name, extension: 'svg', text }));
  },
  'export.finding': async ({ app, session, debug }) => {
    const finding = session.findings.find(({ result }) => result === session.finding)?.id;
    const order = { functions: [debug.entry.id], step: debug.step, finding };
    await session.keepView();
    await announceExport(app, app.host.exportFunctions?.({ ...order, format: 'md' }));
  },
  'export.function': ({ app }) => (app.dialog = 'export-session'),
  'export.page': ({ app }) => (app.dialog = 'export-page'),
  'link.copy': async ({ app, debug: { entry, step } }) => {
    await navigator.clipboard.writeText(app.host.linkTo?.({ function: entry.id, step }) ?? '');
    app.say(`Copied a link to step ${step}.`);
  },
  'bookmark.toggle': ({ app, session, debug }) => {
    const mark = session.bookmarkHere;
    if (mark?.note) return (session.layout.inspector = 'notes');
    return mark ? removeBookmark({ app, session }, mark) : session.putBookmark(debug.step, {});
  },
  'bookmark.note': ({ app, session }) => {
    session.layout.inspector = 'notes';
    return app.focus('note-text');
  },
  'listing.variables': ({ session: { layout } }) =>
    (layout.showsVariables = !layout.showsVariables),
  'listing.implicit': ({ session: { layout } }) => (layout.showsImplicit = !layout.showsImplicit),
  'listing.debug': ({ session: { layout }, debug }) =>
    debug.showDebugInstructions((layout.showsDebug = !layout.showsDebug)),
  'bisect.function': ({ session, debug }) =>
    session.bisect({ function: debug.entry.id, triesOthers: true }),
  'compile.skip': (scope) => fork(scope, 'skip'),
  'compile.reallocate': (scope) => fork(scope, 'reallocate'),
} satisfies Actions<keyof Scope>;
