/** Replaces a file all at once, so that a failure or a kill leaves the old one as it was. */
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../src-core/support/errors.ts';
import { withFileErrors } from './file-errors.ts';

const LEFTOVER = /^\.(\d+)-[0-9a-f]{8}\.partial(-journal)?$/;

/** A file that is written beside its destination, as `NAME.PID-RANDOM.partial`. */
export class PendingFile {
  readonly temporary: string;
  /** With symbolic links followed, so that a link is written through rather than replaced. */
  private readonly resolved: string;

  constructor(readonly destination: string) {
    const existing = withFileErrors('write', destination, () => statIfThere(destination));
    if (existing && !existing.isFile()) {
      throw new InputError(`cannot write ${destination}: it is not a regular file`);
    }
    this.resolved = existing ? fs.realpathSync(destination) : destination;
    this.temporary = `${this.resolved}.${process.pid}-${randomTag()}.partial`;
    withFileErrors('write', destination, () => {
      if (existing) fs.accessSync(destination, fs.constants.W_OK);
      fs.writeFileSync(this.temporary, '', { flag: 'wx', mode: existing?.mode });
      removeLeftovers(this.resolved);
    });
  }

  /** Fills the temporary file and commits it, or discards it if that fails. */
  complete(fill: (temporary: string) => void): void {
    try {
      withFileErrors('write', this.destination, () => {
        fill(this.temporary);
        flush(this.temporary);
        fs.renameSync(this.temporary, this.resolved);
      });
    } finally {
      this.discard();
    }
  }

  discard(): void {
    for (const suffix of ['', '-journal']) fs.rmSync(this.temporary + suffix, { force: true });
  }
}

/** A device or a pipe, such as /dev/null, is written in place. */
export function writeFileAtomically(path: string, data: string | Uint8Array): void {
  withFileErrors('write', path, () => {
    if (statIfThere(path)?.isFile() === false) fs.writeFileSync(path, data);
    else new PendingFile(path).complete((temporary) => fs.writeFileSync(temporary, data));
  });
}

/** Copies the contents but not the permissions, so that a copy from read-only media can change. */
export function copyContents(from: string, to: string): void {
  const mode = statIfThere(to)?.mode ?? 0o644;
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  fs.chmodSync(to, mode);
}

export function statIfThere(path: string): fs.Stats | undefined {
  return fs.statSync(path, { throwIfNoEntry: false });
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function flush(path: string): void {
  const descriptor = fs.openSync(path, 'r+');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Removes what killed runs left beside this destination. */
function removeLeftovers(destination: string): void {
  const [folder, name] = [dirname(destination), basename(destination)];
  for (const entry of fs.readdirSync(folder)) {
    const pid = entry.startsWith(name) ? LEFTOVER.exec(entry.slice(name.length))?.[1] : undefined;
    if (pid && !isRunning(Number(pid))) fs.rmSync(join(folder, entry), { force: true });
  }
}

/** It need not be secret, since the file is created exclusively, and `node:crypto` is slow to load. */
function randomTag(): string {
  return Math.floor(Math.random() * 2 ** 32)
    .toString(16)
    .padStart(8, '0');
}
