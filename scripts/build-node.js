/** Bundles the command line, the worker and the library into dist/node. */
import { build } from 'esbuild';
import { readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isMain, ROOT } from './support.js';

const OUTPUT = join(ROOT, 'dist', 'node');
/** The CommonJS libraries in the bundle load Node's own modules with `require`. */
const REQUIRE = `import { createRequire as bundleRequire } from 'node:module';
const require = bundleRequire(import.meta.url);`;

export async function buildNode() {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: {
      cli: 'src-main/cli/main.ts',
      worker: 'src-main/workers/worker.ts',
      library: 'src-main/library.ts',
    },
    outdir: OUTPUT,
    bundle: true,
    // A command then loads only the code that it uses.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: ['electron', 'esbuild'],
    banner: { js: REQUIRE },
    // Less text parses sooner. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 120,
    sourcemap: true,
    sourcesContent: false,
    metafile: true,
    logLevel: 'warning',
  });
  const written = new Set(Object.keys(metafile.outputs).map((path) => resolve(ROOT, path)));
  const present = readdirSync(OUTPUT).map((name) => join(OUTPUT, name));
  for (const stale of present.filter((path) => !written.has(path))) rmSync(stale);
}

if (isMain(import.meta.url)) await buildNode().catch(() => process.exit(1));
