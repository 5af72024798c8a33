import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';
import { bytes } from '@shared/text';

export interface Encoding {
  charset: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
  bom: boolean;
}

function detect(data: Uint8Array): Encoding {
  const [first, second, third] = data;
  if (first === 0xff && second === 0xfe) return { charset: 'utf-16le', bom: true };
  if (first === 0xfe && second === 0xff) return { charset: 'utf-16be', bom: true };
  if (first && second === 0) return { charset: 'utf-16le', bom: false };
  if (first === 0 && second) return { charset: 'utf-16be', bom: false };
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(data);
    return { charset: 'utf-8', bom: first === 0xef && second === 0xbb && third === 0xbf };
  } catch {
    return { charset: 'windows-1252', bom: false };
  }
}

/** Reads a text file as people save it: UTF-8, UTF-16 or Windows' legacy code page, with or without a BOM. */
export function decode(data: Uint8Array, name: string): { text: string; encoding: Encoding } {
  if (data.length > LIMITS.documentBytes) {
    throw new Refusal(`${name} is larger than the limit of ${bytes(LIMITS.documentBytes)}.`);
  }
  const encoding = detect(data);
  const text = new TextDecoder(encoding.charset).decode(data).replace(/^\uFEFF+/, '');
  if (text.includes('\0')) throw new Refusal(`${name} is not a text file.`);
  return { text, encoding };
}

/** The inverse of `decode`. */
export function encode(text: string, { charset, bom }: Encoding): Uint8Array {
  const marked = bom ? `\uFEFF${text}` : text;
  if (charset === 'utf-8') return Buffer.from(marked);
  if (charset === 'utf-16le') return Buffer.from(marked, 'utf16le');
  if (charset === 'utf-16be') return Buffer.from(marked, 'utf16le').swap16();
  const codePage = new TextDecoder(charset).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from(text, (char) => codePage.indexOf(codePage.includes(char) ? char : '?'));
}
