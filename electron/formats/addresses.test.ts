import { expect, test } from 'vitest';
import { providersIn, registriesIn, variablesIn } from './addresses';

test.each([
  [
    '.npmrc',
    '\uFEFF; registry=https://old.example\r\n@own:registry = https://me:pw@npm.example:8443/x/\r\nproxy=http://p:1',
    ['npm.example:8443'],
  ],
  [
    'npm config',
    '{\n "init-author-url": "https://me.example",\n "registry": "http://127.0.0.1:4873/"\n}',
    ['localhost:4873'],
  ],
  ['.yarnrc.yml', 'npmScopes:\n  own:\n    npmRegistryServer: "https://yarn.example"', ['yarn.example:443']],
  [
    'pip',
    "global.extra-index-url='https://a.example/simple\\nhttps://b.example/simple'",
    ['a.example:443', 'b.example:443'],
  ],
  [
    'pyproject.toml',
    '[project.urls]\nSource = "https://code.example"\n[[tool.uv.index]]\nurl = "https://uv.example"\n[x]\nurl = "https://no.example"',
    ['uv.example:443'],
  ],
  ['cargo', '[source.own]\nregistry = "sparse+https://crates.example/"', ['crates.example:443']],
  ['go', 'GOPROXY=https://a.example,https://b.example|direct', ['a.example:443', 'b.example:443']],
  ['Gemfile', 'source "https://gems.example"\ngit_source(:github) { "https://code.example" }', ['gems.example:443']],
  [
    'maven',
    '<project xmlns="http://maven.example/4">\n<url>https://no.example</url>\n<mirror>\n<url>https://m.example</url>\n</mirror>',
    ['m.example:443'],
  ],
])('the registries in %s', (_, text, hosts) => expect(registriesIn(text)).toEqual(hosts));

test("an agent's settings name its provider and its key, and no other address counts", () => {
  const text =
    'base_url = "https://llm.example/v1"\nenv_key = "OWN_KEY"\n{"$schema":"https://no.example","baseURL":"http://localhost:1"}';
  expect([providersIn(text), variablesIn(text)]).toEqual([['llm.example:443', 'localhost:1'], ['OWN_KEY']]);
});
