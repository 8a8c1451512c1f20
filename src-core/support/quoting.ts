/** Shows a command so that each argument can be told from the next, and nothing in it is hidden. */

const PLAIN = /^[\w@%+=:,./-]+$/;
const INVISIBLE = /(?! )[\p{C}\p{Z}]/u;

/** As bash would read it. */
export function quoteCommand(argv: readonly string[]): string {
  return argv.map(quoteArgument).join(' ');
}

function quoteArgument(argument: string): string {
  if (PLAIN.test(argument)) return argument;
  if (!INVISIBLE.test(argument)) return `'${argument.replaceAll("'", `'"'"'`)}'`;
  return `$'${Array.from(argument, escapeCharacter).join('')}'`;
}

function escapeCharacter(character: string): string {
  if (!INVISIBLE.test(character)) return character.replace(/['\\]/, '\\$&');
  const bytes = [...new TextEncoder().encode(character)];
  return bytes.map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
}
