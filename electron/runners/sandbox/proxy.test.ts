import { expect, test } from 'vitest';
import { upstreamFor } from './proxy';

test("allowed hosts are reached through the user's own proxy, unless they have spared them", () => {
  const env = { HTTPS_PROXY: 'corp:3128', no_proxy: '.inner.example, other.example' };
  const hosts = ['example.com:443', 'git.inner.example:443', 'other.example:443', 'localhost:80'];
  expect(hosts.map((host) => upstreamFor(host, false, env))).toEqual(['http://corp:3128', null, null, null]);
  expect(upstreamFor('example.com:80', true, env)).toBeNull();
});
