import type { Env } from '../environment';

const URL_VARIABLES = [
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'http_proxy', 'https_proxy', 'all_proxy'],
  // These tools would prefer a proxy from their own settings, or read no general variable.
  ...[
    'npm_config_proxy',
    'npm_config_https_proxy',
    'YARN_HTTP_PROXY',
    'YARN_HTTPS_PROXY',
    'PIP_PROXY',
    'CARGO_HTTP_PROXY',
  ],
];

/** What is started inside is reached inside. */
const INSIDE = 'localhost,127.0.0.1,::1,0.0.0.0';

/** The variables that send each toolchain through the proxy on that port. */
export function proxyVariables(port: number, env: NodeJS.ProcessEnv): Env {
  const java = ['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  return {
    ...Object.fromEntries(URL_VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`])),
    NO_PROXY: INSIDE,
    no_proxy: INSIDE,
    npm_config_noproxy: INSIDE,
    NODE_USE_ENV_PROXY: '1',
    GRADLE_OPTS: [env.GRADLE_OPTS ?? '', ...java].join(' ').trim(),
    MAVEN_OPTS: [env.MAVEN_OPTS ?? '', ...java, '-Daether.connector.http.useSystemProperties=true'].join(' ').trim(),
  };
}
