import { json } from 'node:stream/consumers';
import { serve } from './sandbox';

/** A webhook on loopback. It answers with each of `statuses` in turn, and then accepts everything. */
export async function webhook(...statuses: number[]) {
  const posts = [];
  const { url } = await serve(async (request, response) => {
    const [body, status = 200] = [await json(request), statuses.shift()];
    if (status === 200) posts.push({ ...body, headers: request.headers });
    response.writeHead(status).end();
  });
  return { url: `${url}/secret-topic`, posts, messages: () => posts.map(({ content }) => content) };
}
