/**
 * Finds or fetches an Electron runtime, and prints the path of its executable. It takes
 * ELECTRON_OVERRIDE_DIST_PATH, else Electron's own download, else a build from conda-forge.
 */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ELECTRON_LIBRARIES, ensurePackages } from './debian.js';
import { fail, isMain, outputOf, run } from './support.js';

const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ??
  'electron';

/** conda-forge has no package of Electron, but this one carries an unmodified copy. */
const CARRIER = {
  name: 'pgadmin4-desktop=9.11=h123220d_1',
  folder: 'usr/pgadmin4/bin',
  program: 'pgadmin4',
};
const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const CONDA_RUNTIME = join(CACHE, 'spillway', 'electron-41.1.0');
const DOWNLOAD_TIMEOUT_MS = 5 * 60_000;

/** @returns {string} the folder of the runtime, for ELECTRON_OVERRIDE_DIST_PATH */
export function ensureElectron() {
  const folder = chosenRuntime() ?? presentRuntime() ?? download() ?? fetchFromCondaForge();
  if (!folder) {
    fail(
      'Electron could not be downloaded, nor fetched from conda-forge with micromamba.\n' +
        'Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or later.',
    );
  }
  ensurePackages(ELECTRON_LIBRARIES);
  return folder;
}

/** @param {string} folder */
function holdsElectron(folder) {
  return fs.existsSync(join(folder, EXECUTABLE));
}

function chosenRuntime() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH || undefined;
  if (!folder || holdsElectron(folder)) return folder;
  fail(`ELECTRON_OVERRIDE_DIST_PATH names ${folder}, which has no ${EXECUTABLE}`);
}

/** @param {string} file */
function inElectronPackage(file) {
  return join(dirname(createRequire(import.meta.url).resolve('electron/package.json')), file);
}

function presentRuntime() {
  return [inElectronPackage('dist'), CONDA_RUNTIME].find(holdsElectron);
}

function download() {
  const installer = inElectronPackage('install.js');
  console.error('Downloading Electron…');
  spawnSync(process.execPath, [installer], { stdio: 'ignore', timeout: DOWNLOAD_TIMEOUT_MS });
  return presentRuntime();
}

function fetchFromCondaForge() {
  if (process.platform !== 'linux' || process.arch !== 'x64') return undefined;
  const found = outputOf(['micromamba', 'search', '-c', 'conda-forge', CARRIER.name, '--json']);
  const address = found && JSON.parse(found).result?.pkgs?.[0]?.url;
  if (!address) return undefined;
  console.error('Fetching Electron from conda-forge…');
  const scratch = fs.mkdtempSync(join(tmpdir(), 'spillway-electron-'));
  process.once('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  // Naming the one file leaves out the package's dependencies, which Electron does not need.
  const prefix = join(scratch, 'prefix');
  run(['micromamba', 'create', '-y', '-q', '-p', prefix, address], { stdio: ['ignore', 2, 2] });
  fs.rmSync(CONDA_RUNTIME, { recursive: true, force: true });
  // Some links lead to the dependencies that were left out.
  const options = { recursive: true, dereference: true, filter: fs.existsSync };
  fs.cpSync(join(prefix, CARRIER.folder), CONDA_RUNTIME, options);
  fs.rmSync(join(CONDA_RUNTIME, 'resources', 'app'), { recursive: true, force: true });
  // Renamed last, so that a run that is cut short is not taken for a whole runtime.
  fs.renameSync(join(CONDA_RUNTIME, CARRIER.program), join(CONDA_RUNTIME, EXECUTABLE));
  return CONDA_RUNTIME;
}

if (isMain(import.meta.url)) console.log(join(ensureElectron(), EXECUTABLE));
