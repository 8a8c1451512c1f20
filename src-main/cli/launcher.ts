#!/usr/bin/env node
/** The `spillway` executable. */
import { loadCommandLine } from './code-cache.ts';

await loadCommandLine().main.run(process.argv.slice(2));
