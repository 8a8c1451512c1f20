/** Gathers the files of a survey as they are compiled, and writes them in an order that is stable. */
import { basename, dirname, relative, sep } from 'node:path';
import type { Command } from '../../../src-core/session/contents.ts';
import { firstFew } from '../../../src-core/session/reports/words.ts';
import type { SessionWriter } from '../../store/session-writer.ts';
import { llvmVersion } from '../../system/programs.ts';
import type { Gathering, SurveyedFile } from './figures.ts';

const NAMES_SHOWN = 3;

export class Inventory implements Gathering {
  /** How many files there will be, if that is known. */
  expected: number | undefined;
  /** A build that makes an object twice keeps the later one. */
  private readonly files = new Map<string, SurveyedFile>();
  private readonly omissions = new Map<string, Set<string>>();

  constructor(private readonly onFile: (count: number) => void) {}

  get isEmpty(): boolean {
    return this.files.size === 0;
  }

  get paths(): string[] {
    return [...this.files.values()].map(({ path }) => path);
  }

  /** Those of clang. A file of rustc has its bitcode instead. */
  get commands(): Command[] {
    return this.inOrder().flatMap(({ compilation, bitcode }) =>
      compilation && !bitcode ? compilation.command : [],
    );
  }

  get notices(): string[] {
    return [...this.omissions].map(([cause, paths]) => {
      const names = firstFew([...paths].sort(), NAMES_SHOWN);
      return `Files are left out, since ${cause}: ${names}.`;
    });
  }

  add(file: SurveyedFile): void {
    this.files.set(`${file.path}\0${file.compilation?.command.directory}\0${file.output}`, file);
    this.onFile(this.files.size);
  }

  leaveOut(path: string, cause: string): void {
    this.omissions.set(cause, (this.omissions.get(cause) ?? new Set<string>()).add(path));
  }

  /** That of the first file's compiler, unless llc only stands in for it. */
  async toolVersion(): Promise<string | undefined> {
    const command = this.commands.at(0);
    const asked = command && llvmVersion(command.argv[0], { directory: command.directory });
    // The build may have removed the folder that it compiled in.
    return (await asked?.catch(() => undefined))?.text;
  }

  /** A module is named by its path from the folder that holds all the sources. */
  save(writer: SessionWriter): { files: number; functions: number } {
    const files = this.inOrder();
    const root = commonFolder(this.paths);
    let count = 0;
    for (const { path, triple, compilation, bitcode, functions } of files) {
      const name = relative(root, path) || basename(path);
      const module = writer.addModule({ name, triple, compilation, bitcode });
      functions.forEach((fn, position) => writer.addFunction({ ...fn, module, position }));
      count += functions.length;
    }
    return { files: files.length, functions: count };
  }

  private inOrder(): SurveyedFile[] {
    return [...this.files].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, file]) => file);
  }
}

function commonFolder(paths: readonly string[]): string {
  let folder = dirname(paths[0]);
  for (const path of paths) {
    while (!path.startsWith(folder + sep) && folder !== dirname(folder)) folder = dirname(folder);
  }
  return folder;
}
