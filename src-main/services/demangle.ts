/** Spells C++ and Rust symbols as their source does. */
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- it has only ambient types
/// <reference path="./demangler.d.ts" />
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as bindings from 'gecko-profiler-demangle/index_bg.js';

const MANGLED = /^_{1,2}[ZR]/;
const NOT_ASCII = /\P{ASCII}+/gu;
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

let started = false;

/** Any other name comes back as it is. */
export function demangle(name: string): string {
  if (!MANGLED.test(name)) return name;
  if (!started) start();
  const runs = name.includes('$') ? [] : [...new Set(name.match(NOT_ASCII))];
  // The library reads only ASCII, and lengths count bytes, so each other run has a stand-in of its size.
  const plain = name.replace(NOT_ASCII, (run) =>
    (LETTERS[runs.indexOf(run)] ?? run).padStart(Buffer.byteLength(run), '$'),
  );
  const readable = bindings.demangle_any(plain);
  // Of a name that it cannot read, the library drops the leading underscore.
  if (readable === plain.slice(1)) return name;
  return readable.replace(
    /\$+(\w)/g,
    (all, letter: string) => runs[LETTERS.indexOf(letter)] ?? all,
  );
}

/** Demangles each symbol in a message. */
export function demangleWithin(text: string): string {
  return text.replace(/(?<![\w$.])_{1,2}[ZR][\p{IDC}$]+(?:\.+[\w$]+)*/gu, demangle);
}

/** The package's own entry imports its WebAssembly in a way that only bundlers understand. */
function start(): void {
  const path = createRequire(import.meta.url).resolve('gecko-profiler-demangle/index_bg.wasm');
  const module = new WebAssembly.Module(readFileSync(path));
  const { exports } = new WebAssembly.Instance(module, { './index_bg.js': bindings });
  bindings.__wbg_set_wasm(exports);
  exports.__wbindgen_start();
  started = true;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { __wbindgen_start(): void } };
};
