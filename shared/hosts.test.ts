import { expect, test } from 'vitest';
import { isAllowedHost, parseHost } from './hosts';

test.each([
  ['example.com', 'EXAMPLE.com.:8080', true],
  [' https://example.com/docs ', 'example.com:443', true],
  ['example.com:443', 'example.com:22', false],
  ['example.com', 'notexample.com:443', false],
  ['example.com', 'example.com.other.org:443', false],
  ['*.example.com', 'a.b.example.com:443', true],
  ['*.example.com', 'notexample.com:443', false],
  ['127.0.0.1:5432', 'localhost:5432', true],
])('%j covers %j: %s', (entry, asked, expected) => expect(isAllowedHost([entry], asked)).toBe(expected));

test.each(['', '*', 'a b', 'a.com,b.com', 'a.com:0', 'a.com:70000'])('%j is no host', (entry) =>
  expect(parseHost(entry)).toBeNull(),
);
