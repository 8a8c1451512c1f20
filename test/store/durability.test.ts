/** No power cut can be made here, so the order of the calls that guard against one is checked. */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { writeFileAtomically } from '../../src-main/system/atomic-file.ts';
import { scratchFolder } from '../support/scratch.ts';

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

test.runIf(process.platform === 'linux')(
  'a file is flushed before it is renamed, and its folder afterwards',
  () => {
    const path = scratchFolder()('saved');
    const flushed: [string, boolean][] = [];
    vi.spyOn(fs, 'fsyncSync').mockImplementation((descriptor) => {
      flushed.push([fs.readlinkSync(`/proc/self/fd/${descriptor}`), fs.existsSync(path)]);
    });
    syncBuiltinESMExports();
    writeFileAtomically(path, 'text');
    expect(flushed).toEqual([
      [expect.stringMatching(/\.partial$/), false],
      [fs.realpathSync(dirname(path)), true],
    ]);
  },
);
