#!/usr/bin/env node
/** The `spillway` executable. It is built as CommonJS, which Node starts sooner than a module. */
import { loadCommandLine } from './code-cache.ts';

const argv = process.argv.slice(2);
const { main } = loadCommandLine(import.meta.dirname, argv[0]);
void main.run(argv).then(main.exit);
