/**
 * Checks the probe's C++, and our C that runs in builds and reports, with clang-format and
 * clang-tidy. With `--fix`, it formats them instead.
 */
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fail, outputOf, ROOT, run } from './support.js';

const FOLDER = join(ROOT, 'resources', 'probe');
const files = readdirSync(FOLDER)
  .filter((file) => /\.(cpp|h)$/.test(file))
  .map((file) => join(FOLDER, file));

const C_FILES = ['survey/announce.c', 'report/driver.c', 'real-machine/runtime.c'].map((file) =>
  join(ROOT, 'resources', file),
);
const STYLE = `--style=file:${join(FOLDER, '.clang-format')}`;

function tidy() {
  const headers = outputOf(['llvm-config-22', '--includedir'])?.trim();
  if (!headers) fail('llvm-config-22 is missing; `npm run setup:oracle` installs the test tools');
  const scratch = mkdtempSync(join(tmpdir(), 'spillway-tidy-'));
  process.on('exit', () => rmSync(scratch, { recursive: true }));
  // As one file, since reading LLVM's headers takes most of the time.
  const unit = join(scratch, 'all.cpp');
  const sources = files.filter((file) => file.endsWith('.cpp'));
  writeFileSync(unit, sources.map((file) => `#include "${file}"\n`).join(''));
  const flags = ['-std=c++17', '-DNDEBUG', '-Wall', '-isystem', headers];
  const configuration = `--config-file=${join(FOLDER, '.clang-tidy')}`;
  run(['clang-tidy-22', '--quiet', configuration, unit, '--', ...flags]);
}

if (process.argv.includes('--fix')) run(['clang-format-22', STYLE, '-i', ...files, ...C_FILES]);
else {
  run(['clang-format-22', '--dry-run', '--Werror', STYLE, ...files, ...C_FILES]);
  run(['clang-22', '-fsyntax-only', '-Wall', '-Wextra', '-Werror', ...C_FILES]);
  tidy();
}
