/** LLVM's quoting of names and strings in machine code. */

const PLAIN_NAME = /^[-a-zA-Z$._][-\w$.]*$/;

/** A name without its sigil, quoted if it must be. */
export function quoteName(name: string): string {
  if (PLAIN_NAME.test(name)) return name;
  const hex = (character: string): string =>
    character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
  return `"${name.replace(/["\\]|[^ -~\u0100-\uffff]/g, (character) => `\\${hex(character)}`)}"`;
}

export function unquoteName(text: string): string {
  if (!text.startsWith('"')) return text;
  return text
    .slice(1, -1)
    .replace(/\\(\\|[0-9a-fA-F]{2})/g, (_, escape: string) =>
      escape === '\\' ? escape : String.fromCharCode(parseInt(escape, 16)),
    );
}

/** Whether a name may follow `bb.N.` or `%stack.N.`, where there is no quoting. */
export function isBareName(name: string): boolean {
  return /^[-\w$.]+$/.test(name);
}
