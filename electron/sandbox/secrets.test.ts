import { expect, test } from 'vitest';
import { withoutSecrets } from './secrets';

test('variables that look secret are left out, and those that only resemble them stay', () => {
  const secret = 'GH_TOKEN AWS_ACCESS_KEY_ID PGPASSWORD MYSQL_PWD SSH_AUTH_SOCK SENTRY_DSN npm_config__authToken';
  const plain =
    'PATH PWD GIT_AUTHOR_NAME GIT_CONFIG_KEY_0 TOKENIZERS_PARALLELISM GOPRIVATE RALPHBOARD_RUN_TOKEN OWN_KEY';
  const env = Object.fromEntries(`${secret} ${plain}`.split(' ').map((name) => [name, 'x']));
  const kept = withoutSecrets({ ...env, DATABASE_URL: 'postgres://me:pw@db/x' }, (name) => name === 'OWN_KEY');
  expect(Object.keys(kept).join(' ')).toBe(plain);
});
