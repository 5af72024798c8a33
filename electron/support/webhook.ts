import { Refusal } from '@shared/refusal';
import { withEntities } from '@shared/text';
import { errorCode } from './errors';

const TIME_LIMIT_MS = 10_000;

/** The service may accept the same message later. */
export class Unavailable extends Refusal {}

/** All of the address but its host is a secret. */
export const masked = (url: string): string => url && `${new URL(url).origin}/…`;

/** One request that suits all three: Slack reads `text`, Discord `content`, and ntfy the template in the headers. */
export async function post(address: string, message: string): Promise<void> {
  const url = new URL(address);
  const login = url.username || url.password ? decodeURIComponent(`${url.username}:${url.password}`) : null;
  url.username = url.password = '';
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      'X-Template': 'yes',
      'X-Title': 'Ralphboard',
      'X-Message': '{{.content}}',
      ...(login && { Authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
    },
    // In Slack's markup, or by a mention in Discord, a card's title could call a whole channel.
    body: JSON.stringify({ text: withEntities(message), content: message, allowed_mentions: { parse: [] } }),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  }).catch((error: Error) => {
    // The error's own words may hold the address.
    const why = error.name === 'TimeoutError' ? 'it did not answer' : errorCode(error.cause) || 'the request failed';
    throw new Unavailable(`${url.host} could not be reached: ${why}.`);
  });
  await response.body?.cancel();
  if (response.ok) return;
  const Failure = response.status === 429 || response.status >= 500 ? Unavailable : Refusal;
  throw new Failure(`${url.host} answered with status ${response.status}.`);
}
