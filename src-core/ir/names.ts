/** The escapes of LLVM's strings and quoted names, in both directions. */

/** Text holds a byte that is no part of valid UTF-8 as a private-use character from here on. */
const RAW_BYTE_BASE = 0xf700;
const RAW_BYTES = /[\uf780-\uf7ff]/;
const BARE_NAME = /^[-a-zA-Z$._][-a-zA-Z$._0-9]*$/;

function hexByte(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0');
}

function fromHex(digits: string): string {
  return String.fromCharCode(parseInt(digits, 16));
}

/** The UTF-8 of a text, a byte to a character. */
function textToBytes(text: string): string {
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    if (RAW_BYTES.test(character)) return String.fromCharCode(character.charCodeAt(0) & 0xff);
    const whole = /\p{Surrogate}/u.test(character) ? '\ufffd' : character;
    return encodeURIComponent(whole).replace(/%(..)/g, (_, digits: string) => fromHex(digits));
  });
}

function bytesToText(bytes: string): string {
  return bytes.replace(/[\x80-\xff]+/g, (run) => {
    try {
      return decodeURIComponent(run.replace(/./g, (byte) => `%${hexByte(byte)}`));
    } catch {
      return run.replace(/./g, (byte) => String.fromCharCode(RAW_BYTE_BASE + byte.charCodeAt(0)));
    }
  });
}

/** What stands between quotes, as bytes. */
export function unescapeBytes(written: string): string {
  return textToBytes(written.replaceAll('\r\n', '\n')).replace(
    /\\(\\|[0-9a-fA-F]{2})/g,
    (_, escape: string) => (escape === '\\' ? escape : fromHex(escape)),
  );
}

/** What stands between quotes, as text. */
export function unescapeText(written: string): string {
  return /[\\\r]/.test(written) ? bytesToText(unescapeBytes(written)) : written;
}

export function quoteBytes(bytes: string): string {
  return `"${bytes.replace(/[^ -~]|["\\]/g, (byte) => (byte === '\\' ? '\\\\' : `\\${hexByte(byte)}`))}"`;
}

export function quoteText(text: string): string {
  return quoteBytes(textToBytes(text));
}

/** A name as it follows its sigil, in quotes if it needs them. */
export function spellName(name: string): string {
  return BARE_NAME.test(name) ? name : quoteText(name);
}

/** As `spellName`, where digits alone stand for an unnamed global or block. */
export function spellNameOrNumber(name: string): string {
  return /^\d+$/.test(name) ? name : spellName(name);
}
