/** Bundles the command line, the worker and the library into dist/node. */
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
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
};

export async function buildNode() {
  await buildModules();
  await buildCommands();
}

/** One script with its bytecode, for `src-main/cli/code-cache.ts`. */
async function buildCommands() {
  writeFileSync(join(OUTPUT, 'commands.bytecode'), '');
  await build({
    ...COMMON,
    entryPoints: ['src-main/cli/main.ts'],
    outfile: join(OUTPUT, 'commands.cjs'),
    format: 'cjs',
    define: { 'import.meta.url': 'bundleUrl' },
  });
  // Without the bytecode the command line is only slower, so the outcome is not checked.
  spawnSync(process.execPath, [join(ROOT, 'scripts', 'warm-cli.js')], { stdio: 'ignore' });
}

async function buildModules() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: {
      cli: 'src-main/cli/launcher.ts',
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
