/** Bundles the command line, the worker and the library into dist/node. */
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { lightenCore } from './lighten.js';
import { isMain, ROOT } from './support.js';

const OUTPUT = join(ROOT, 'dist', 'node');
/** The CommonJS libraries in the bundle load Node's own modules with `require`. */
const REQUIRE = `import { createRequire as bundleRequire } from 'node:module';
const require = bundleRequire(import.meta.url);`;

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: ['electron', 'esbuild'],
  // Less text parses sooner. Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 120,
  sourcemap: true,
  sourcesContent: false,
  logLevel: 'warning',
  plugins: [lightenCore()],
};

export async function buildNode() {
  await buildModules();
  await buildCommands();
  await saveBytecode();
}

/** One script that evaluates to a function, for `src-main/cli/code-cache.ts`, and its launcher. */
async function buildCommands() {
  await build({
    ...COMMON,
    entryPoints: ['src-main/cli/main.ts'],
    outfile: join(OUTPUT, 'commands.cjs'),
    format: 'cjs',
    banner: { js: '(function (module, require, bundleUrl) {' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'bundleUrl' },
  });
  await build({
    ...COMMON,
    entryPoints: ['src-main/cli/launcher.ts'],
    outfile: join(OUTPUT, 'cli.cjs'),
    format: 'cjs',
    define: { 'import.meta.dirname': '__dirname' },
  });
}

/** Each command runs in a process of its own, so that its bytecode holds only what it needs. */
async function saveBytecode() {
  const { bytecodeName } = await import('../dist/node/code-cache.js');
  const sessions = mkdtempSync(join(tmpdir(), 'spillway-warm-'));
  for (const command of ['compile', 'bisect']) {
    writeFileSync(join(OUTPUT, bytecodeName(command)), '');
    const argv = [join(ROOT, 'scripts', 'warm-cli.js'), command, sessions];
    const { status, stderr } = spawnSync(process.execPath, argv, { encoding: 'utf8' });
    // An install without scripts has no SQLite yet, and the command line is then only slower.
    if (status !== 0) console.error(`warning: \`${command}\` will start slowly:\n${stderr}`);
  }
  rmSync(sessions, { recursive: true });
}

async function buildModules() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: {
      'code-cache': 'src-main/cli/code-cache.ts',
      worker: 'src-main/workers/worker.ts',
      library: 'src-main/library.ts',
    },
    outdir: OUTPUT,
    // A job then loads only the code that it uses.
    splitting: true,
    format: 'esm',
    banner: { js: REQUIRE },
    metafile: true,
  });
  const written = new Set(Object.keys(metafile.outputs).map((path) => resolve(ROOT, path)));
  const present = readdirSync(OUTPUT).map((name) => join(OUTPUT, name));
  for (const stale of present.filter((path) => !written.has(path))) rmSync(stale);
}

if (isMain(import.meta.url)) await buildNode().catch(() => process.exit(1));
