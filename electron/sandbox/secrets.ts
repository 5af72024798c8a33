import { delimiter, isAbsolute, join } from 'node:path';
import { homeOf, type Env } from '../runners/environment';

const words = (list: string): string[] => list.trim().split(/\s+/);

/** Under the home folder. Package managers' settings are not here, since a private mirror needs the token in them. */
const HIDDEN_PATHS = words(`
  .ssh .gnupg .password-store .pki .local/share/keyrings .local/share/kwalletd .1password .config/1Password .config/op
  .config/Bitwarden .config/sops .config/age .vault-token .netrc .git-credentials .config/git/credentials .git-credential-cache
  .cache/git/credential .config/gh .config/hub .config/glab-cli .config/github-copilot .pgpass .my.cnf .pypirc
  .cargo/credentials .cargo/credentials.toml .gem/credentials .cache/huggingface/token

  .aws .azure .config/gcloud .gsutil .boto .s3cfg .kube .docker .config/containers/auth.json .oci .terraform.d .terraformrc
  .pulumi .config/doctl .config/hcloud .config/rclone .fly .config/netlify .local/share/com.vercel.cli .wrangler
  .config/.wrangler .config/configstore .config/stripe .databrickscfg

  .mozilla .config/mozilla .librewolf .thunderbird .config/google-chrome .config/google-chrome-beta .config/google-chrome-unstable
  .config/chromium .config/BraveSoftware .config/microsoft-edge .config/vivaldi .config/opera .cache/mozilla
  .cache/google-chrome .cache/chromium .cache/BraveSoftware .cache/microsoft-edge snap/firefox snap/chromium snap/brave .var/app
  .config/Slack .config/discord .config/Signal .config/Code .config/Cursor .config/Ralphboard .Xauthority
`).concat(
  // The variables that these set are inherited, apart from the secret ones, which could otherwise be read there.
  words('.bashrc .bash_profile .profile .zshrc .zshenv .zprofile .config/fish .env .envrc'),
  words('.bash_history .zsh_history .python_history .node_repl_history .psql_history .local/share/fish'),
);

/** The variables that put one of those elsewhere. */
const MOVING_VARIABLES = words(`
  GNUPGHOME KUBECONFIG DOCKER_CONFIG AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG
  GOOGLE_APPLICATION_CREDENTIALS GH_CONFIG_DIR PASSWORD_STORE_DIR NETRC HISTFILE
`);

/** The files and folders that no sandbox sees unless it is allowed to. */
export function secretPaths(env: Env): string[] {
  const usual = HIDDEN_PATHS.map((path) => join(homeOf(env), path));
  const configured = HIDDEN_PATHS.map((path) =>
    path.replace(/^\.config(?=\/)/, () => env.XDG_CONFIG_HOME || '.config'),
  );
  const moved = MOVING_VARIABLES.flatMap((name) => env[name]?.split(delimiter) ?? []);
  return [...usual, ...configured, ...moved].filter((path) => isAbsolute(path) && !path.startsWith('/dev/'));
}

const SECRET_NAME =
  /(?:^|_)(?:KEYS?|PASS|PAT|PW|AUTH|OAUTH|AUTHORIZATION|DSN|JWT|SESSION|COOKIES?|CREDS)(?:_|$)|TOKEN(?:_|$)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|WEBHOOK|_PWD$/i;
const HOLDS_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@|PRIVATE KEY-/;
const NO_SECRET = /^(?:RALPHBOARD_RUN_TOKEN|GIT_CONFIG_KEY_\d+)$/;

/** They lead to the desktop, or to folders that a sandbox has its own of. */
const OF_THE_DESKTOP = /^(?:DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|TMUX|TMPDIR|TMP|TEMP|OLDPWD)$/;

/** The variables that a sandbox gets: none that looks secret, unless `isAllowed`. */
export function withoutSecrets(env: Env, isAllowed: (name: string) => boolean): Env {
  const isHidden = (name: string, value: string): boolean =>
    OF_THE_DESKTOP.test(name) || (!NO_SECRET.test(name) && (SECRET_NAME.test(name) || HOLDS_PASSWORD.test(value)));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => isAllowed(name) || !isHidden(name, value)));
}
