import { describe, expect, test } from 'vitest';
import { decode, encode } from './decode';

const utf8 = (text: string): Buffer => Buffer.from(text);
const utf16le = (text: string): Buffer => Buffer.from(text, 'utf16le');
const utf16be = (text: string): Buffer => utf16le(text).swap16();
/** Each character stands for the byte of the same number. */
const raw = (text: string): Buffer => Buffer.from(text, 'latin1');

function expectRoundTrip(data: Buffer, text: string, charset: string, bom: boolean): void {
  const decoded = decode(data, 'PLAN.md');
  expect(decoded).toEqual({ text, encoding: { charset, bom } });
  expect(Buffer.from(encode(decoded.text, decoded.encoding))).toEqual(data);
}

describe.each([
  ['utf-8', utf8],
  ['utf-16le', utf16le],
  ['utf-16be', utf16be],
])('%s is read, and written back the same', (charset, bytesOf) => {
  test.each(['- [ ] A', '- [ ] Café', '# 实施计划\r\n- [ ] 添加登录 🚀\r\n', '{"tasks":[]}'])('%j', (text) => {
    expectRoundTrip(bytesOf(text), text, charset, false);
    expectRoundTrip(bytesOf(`\uFEFF${text}`), text, charset, true);
  });
});

test.each([
  ['- [ ] Café', '- [ ] Caf\xe9'],
  ['- [ ] “Don’t” – stop…\n', '- [ ] \x93Don\x92t\x94 \x96 stop\x85\n'],
  ['• [ ] 5 € £', '\x95 [ ] 5 \x80 \xa3'],
  ['- [ ] Größe ändern', '- [ ] Gr\xf6\xdfe \xe4ndern'],
  // Bytes that the code page leaves undefined survive too, so a file in some other encoding is never damaged.
  ['- [ ] \x81\x8d\x8f\x90\x9d', '- [ ] \x81\x8d\x8f\x90\x9d'],
])('Windows-1252 is read, and written back the same: %j', (text, bytes) => {
  expectRoundTrip(raw(bytes), text, 'windows-1252', false);
});

test('a character that Windows-1252 lacks is written as a question mark', () => {
  expect(Buffer.from(encode('é 中 🚀', { charset: 'windows-1252', bom: false }))).toEqual(raw('\xe9 ? ?'));
});

describe.each([0xff, 0xe9, 0x92])('the invalid byte %i in UTF-8 garbles only itself', (byte) => {
  test.each([
    ['a short Chinese plan', '# 实施计划\n- [ ] 添加登录', '\n- [x] 编写测试\n'],
    ['a long English plan with some Chinese', '- [ ] Add the form\n'.repeat(500), '\n- [ ] 添加登录页面和注册页面\n'],
    ['emoji', '## Task 1 ✅\n'.repeat(10), '\n## Task 2 🚀\n'],
    ['accents', '- [ ] Créer l’écran déjà prévu à côté', '\n- [ ] Vérifier le résumé\n'],
    ['two Chinese characters', '- [ ] 登录 ', '\n- [ ] Add tests\n'],
    ['one accent', '- [ ] Café ', '\n'],
    ['the end of the file', '# 实施计划\n- [ ] 添加登录\n- [x] 编写测试', ''],
  ])('%s', (_, before, after) => {
    const data = Buffer.concat([utf8(before), Buffer.of(byte), utf8(after)]);
    expect(decode(data, 'PLAN.md').text).toBe(`${before}\uFFFD${after}`);
  });

  test('a tiny plan with a BOM', () => {
    const data = Buffer.concat([utf8('\uFEFF- [ ] 登录'), Buffer.of(byte), utf8('\n')]);
    expect(decode(data, 'PLAN.md').text).toBe('- [ ] 登录\uFFFD\n');
  });
});

test('an empty file, and a doubled BOM', () => {
  expectRoundTrip(utf8(''), '', 'utf-8', false);
  expect(decode(utf8('\uFEFF\uFEFF# A'), 'PLAN.md').text).toBe('# A');
});

test('files that are huge or binary are refused', () => {
  expect(() => decode(new Uint8Array(2_000_000), 'f')).toThrow('f is larger than');
  expect(() => decode(Uint8Array.of(1, 2, 0, 0), 'f')).toThrow('f is not a text file');
  expect(() => decode(raw('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10'), 'f')).toThrow('f is not a text file');
});
