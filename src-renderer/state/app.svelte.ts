/** The window as a whole: its mode, its session, its dialog and its passing messages. */
import { createContext, tick } from 'svelte';
import { createActor } from 'xstate';
import { problemOf } from '../../src-core/session/host/bridge.ts';
import { commandNamed, type CommandId } from '../../src-core/session/host/commands.ts';
import type { Host, Notice } from '../../src-core/session/host/host.ts';
import type { OpenRequest, SourceForm } from '../../src-core/session/host/requests.ts';
import type { DiffResult } from '../../src-core/session/reports/bisect.ts';
import type { Progress, SessionView } from '../../src-core/session/views.ts';
import {
  workbenchMachine,
  type WorkbenchEvent,
  type WorkbenchSnapshot,
} from '../machines/workbench.ts';
import { isAvailable, perform } from './actions.ts';
import type { Outcome } from './build-actions.ts';
import { OpenSession } from './session.svelte.ts';

export type DialogName =
  | 'palette'
  | 'shortcuts'
  | 'go-to'
  | 'paste'
  | 'capture'
  | 'rerun'
  | 'options'
  | 'details'
  | 'export-session'
  | 'export-page';

export interface Toast {
  readonly text: string;
  /** An error stays until it is dismissed, and a job until it ends or is cancelled. */
  readonly kind: 'news' | 'error' | 'job';
  /** The command that takes back what was done. */
  readonly undo?: CommandId;
}

const TOAST_MILLISECONDS = 6000;

export class App {
  workbench: WorkbenchSnapshot;
  session: OpenSession | undefined = $state.raw();
  dialog: DialogName | undefined = $state();
  toast: Toast | undefined = $state.raw();
  comparison: { readonly name: string | undefined; readonly result: DiffResult } | undefined =
    $state.raw();
  /** The C or C++ file whose form is on show. */
  sourceToOpen: { readonly path: string; readonly initial: SourceForm } | undefined = $state.raw();
  outcome: Outcome | undefined = $state.raw();
  /** Of the job that the toast shows. */
  progress: Progress | undefined = $state.raw();
  searching = $state(false);
  /** Writes the chart or the drawing that is on screen as SVG. */
  chartAsSvg: (() => string) | undefined;
  private readonly actor = createActor(workbenchMachine, {
    input: {
      open: async (what) => {
        await this.session?.keepView();
        return load(this.host, what);
      },
      cancel: () => void this.host.cancel?.(),
    },
  });

  constructor(readonly host: Host) {
    this.workbench = $state.raw(this.actor.getSnapshot());
    this.actor.subscribe((snapshot) => this.follow(snapshot));
    this.actor.start();
  }

  /** Shows the session that the host has, or opens what the window was made for. */
  async start(): Promise<void> {
    this.host.listen?.((notice) => this.receive(notice));
    const [session, pending] = await Promise.all([this.host.session(), this.host.pending?.()]);
    if (session) this.send({ type: 'show', session });
    else if (pending?.kind === 'file') await this.openFile(pending);
    else if (pending) this.open(pending);
  }

  send(event: WorkbenchEvent): void {
    this.actor.send(event);
  }

  open(what: OpenRequest): void {
    this.dialog = this.sourceToOpen = undefined;
    if (what.kind === 'file' && !what.source) void this.attempt(() => this.openFile(what));
    else this.send({ type: 'open', request: what });
  }

  /** C and C++ have a form to fill in first. */
  private async openFile(request: OpenRequest & { kind: 'file' }): Promise<void> {
    const initial = await this.host.sourceForm?.(request.path);
    if (initial) this.sourceToOpen = { path: request.path, initial };
    else this.send({ type: 'open', request });
  }

  private receive(notice: Notice): void {
    if (notice.type === 'command') this.takeFromMenu(notice.command);
    else if (notice.type === 'open') this.open(notice.request);
    else if (notice.type === 'link')
      void this.session?.choose(notice.address.function, notice.address.step);
    else if (notice.type === 'progress') this.advance(notice.progress);
    else if (notice.type === 'bisecting') this.session?.narrow(notice.progress);
    else if (this.session) this.session.inputState = notice.state;
  }

  private advance(progress: Progress): void {
    this.progress = progress;
    this.send({ type: 'progress', progress });
  }

  /** Gives the way to withdraw the offer. */
  offerChart(asSvg: () => string): () => void {
    this.chartAsSvg = asSvg;
    return () => {
      if (this.chartAsSvg === asSvg) this.chartAsSvg = undefined;
    };
  }

  say(text: string, undo?: CommandId): void {
    const toast = (this.toast = { text, kind: 'news', undo });
    setTimeout(() => this.unsay(toast), TOAST_MILLISECONDS);
  }

  /** Says what is going on, with a way to cancel it, for as long as a job runs. */
  async during<Result>(
    text: string,
    job: Promise<Result> | undefined,
  ): Promise<Result | undefined> {
    const toast = (this.toast = { text, kind: 'job' });
    this.progress = undefined;
    return Promise.resolve(job).finally(() => this.unsay(toast));
  }

  /** Runs work that may fail, and tells the user if it does. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.toast = { text: problemOf(error).message, kind: 'error' };
    }
  }

  /** Focuses a control once the changes that show it have been drawn. */
  async focus(id: string): Promise<void> {
    await tick();
    const control = document.getElementById(id);
    control?.focus();
    if (control instanceof HTMLInputElement) control.select();
  }

  /** The menus belong to all windows, so they offer what this one may not be able to do. */
  private takeFromMenu(id: CommandId): void {
    if (isAvailable(this, id)) perform(this, id);
    else this.say(`“${commandNamed(id).title.replace('…', '')}” does not apply here.`);
  }

  private unsay(toast: Toast): void {
    if (this.toast === toast) this.toast = undefined;
  }

  private follow(snapshot: WorkbenchSnapshot): void {
    this.workbench = snapshot;
    const { session } = snapshot.context;
    if (session === this.session?.opened) return;
    this.session?.close();
    this.outcome = undefined;
    this.session = session && new OpenSession(this.host, session);
  }
}

async function load(host: Host, request: OpenRequest): Promise<SessionView | undefined> {
  switch (request.kind) {
    case 'capture':
      return host.capture?.(request);
    case 'recompile':
    case 'reload':
    case 'module':
      return host.compile?.(request);
    default:
      return host.open?.(request);
  }
}

export const [useApp, provideApp] = createContext<App>();
