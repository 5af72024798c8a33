import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString, windows1252toString } from '@exodus/bytes/single-byte.js';
import { utf16fromStringLoose } from '@exodus/bytes/utf16.js';
import detectCharset from 'charset-detector';
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';
import { bytes } from '@shared/text';

export interface Encoding {
  charset: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
  bom: boolean;
}

/** Both orders of UTF-16. Most of the others go by language, and take any mostly English file for a code page. */
const UTF_16_RECOGNIZERS = detectCharset.DEFAULT_CS_RECOGNIZERS.slice(1, 3);
/** The confidence that the detector gives to an encoding that it merely cannot rule out. */
const NO_EVIDENCE = 10;

/**
 * The detector cannot be asked this: for one damaged byte it wants more than ten sound characters beyond ASCII, and
 * otherwise gives up the whole file.
 */
function isMostlyUtf8(data: Uint8Array): boolean {
  const beyondAscii = new TextDecoder().decode(data).match(/\P{ASCII}/gu) ?? [];
  return beyondAscii.filter((char) => char === '\uFFFD').length * 2 <= beyondAscii.length;
}

function charsetOf(data: Uint8Array): Encoding['charset'] {
  const [utf16] = detectCharset(Buffer.from(data), UTF_16_RECOGNIZERS);
  if (utf16 && utf16.confidence > NO_EVIDENCE) return utf16.charsetName.toLowerCase() as Encoding['charset'];
  return isMostlyUtf8(data) ? 'utf-8' : 'windows-1252';
}

/** Reads a text file as people save it: UTF-8, UTF-16 or Windows-1252, with or without a BOM. */
export function decode(data: Uint8Array, name: string): { text: string; encoding: Encoding } {
  if (data.length > LIMITS.documentBytes) {
    throw new Refusal(`${name} is larger than the limit of ${bytes(LIMITS.documentBytes)}.`);
  }
  const declared = getBOMEncoding(data);
  const charset = declared ?? charsetOf(data);
  // Node 20's own TextDecoder reads Windows-1252 as Latin-1, which has no curly quotes or dashes.
  const text = legacyHookDecode(data, charset).replace(/^\uFEFF+/, '');
  if (text.includes('\0')) throw new Refusal(`${name} is not a text file.`);
  return { text, encoding: { charset, bom: declared !== null } };
}

/** The encoder throws on a character that the code page lacks, so each of those becomes a question mark first. */
function toWindows1252(text: string): Uint8Array {
  const available = new Set(windows1252toString(Uint8Array.from({ length: 256 }, (_, byte) => byte)));
  return windows1252fromString(Array.from(text, (char) => (available.has(char) ? char : '?')).join(''));
}

/** The inverse of `decode`. */
export function encode(text: string, { charset, bom }: Encoding): Uint8Array {
  const marked = bom ? `\uFEFF${text}` : text;
  switch (charset) {
    case 'utf-8':
      return Buffer.from(marked);
    case 'utf-16le':
      return utf16fromStringLoose(marked, 'uint8-le');
    case 'utf-16be':
      return utf16fromStringLoose(marked, 'uint8-be');
    case 'windows-1252':
      return toWindows1252(text);
  }
}
