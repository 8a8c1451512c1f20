/**
 * What a session names runs only if this user recorded it on this machine, or has been shown it and
 * has agreed. Every way from a stored plugin or command to running it goes through here.
 */
import type { BrowserWindow } from 'electron';
import { isAbsolute, resolve } from 'node:path';
import type { Command } from '../../src-core/session/contents.ts';
import type { Session } from '../store/session.ts';
import { isOwn } from '../store/trust.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { confirm } from './dialogs.ts';

const DOUBT = 'This session was not made by you on this machine.';
const COMMANDS_A_DIALOG = 8;

/** One window's answers. They end with its session, except when that is only recorded again. */
export class Consent {
  private readonly plugins = new Set<string>();
  /** As they were shown. */
  private readonly commands = new Set<string>();

  constructor(private readonly window: BrowserWindow) {}

  /** For a plugin that the user has picked. */
  allowPlugin(path: string): void {
    this.plugins.add(path);
  }

  forget(): void {
    this.plugins.clear();
    this.commands.clear();
  }

  /** A stored path that is relative may mean another file here than where it was recorded. */
  allowedPlugins(session: Session | undefined, plugins: readonly string[] = []): string[] {
    const own = session && isOwn(session) ? (session.info.options.plugins ?? []) : [];
    return plugins.filter(
      (path) => this.plugins.has(path) || (isAbsolute(path) && own.includes(path)),
    );
  }

  async mayRunPlugins(session: Session, plugins: readonly string[] = []): Promise<boolean> {
    const allowed = this.allowedPlugins(session, plugins);
    const others = plugins.filter((path) => !allowed.includes(path));
    if (others.length === 0) return true;
    const lines = others.map((path) => quoteCommand([resolve(path)]));
    if (!(await this.ask(session, 'Compiling this session again runs its plugins.', lines))) {
      return false;
    }
    for (const path of others) this.allowPlugin(path);
    return true;
  }

  async mayRead(session: Session, path: string): Promise<boolean> {
    if (isOwn(session)) return true;
    return this.ask(session, 'Reloading reads this file of yours.', [quoteCommand([path])]);
  }

  async mayRun(session: Session, { argv, directory }: Command): Promise<boolean> {
    if (isOwn(session)) return true;
    const lines = [quoteCommand(argv), `in ${quoteCommand([directory])}`];
    return this.ask(session, 'Compiling this session again runs this command.', lines);
  }

  /** The user is asked once about each. A dialog has room for few, and none may run unseen. */
  async mayRunAll(
    session: Session,
    commands: readonly Command[],
    message: string,
  ): Promise<boolean> {
    if (commands.length === 0 || isOwn(session)) return true;
    const lines = commands.map(
      ({ argv, directory }) => `${quoteCommand(argv)}\nin ${quoteCommand([directory])}`,
    );
    const unseen = [...new Set(lines)].filter((line) => !this.commands.has(line));
    while (unseen.length > 0) {
      const shown = unseen.splice(0, COMMANDS_A_DIALOG);
      const more = unseen.length > 0 ? [`${unseen.length} more will be shown next.`] : [];
      if (!(await this.ask(session, message, [...shown, ...more]))) return false;
      for (const line of shown) this.commands.add(line);
    }
    return true;
  }

  private ask(session: Session, message: string, lines: readonly string[]): Promise<boolean> {
    const detail = [...lines, ...(isOwn(session) ? [] : ['', DOUBT])].join('\n');
    return confirm(this.window, { message, detail, action: 'Run' });
  }
}
