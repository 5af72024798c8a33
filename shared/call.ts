import type { Call, Connection, Method, Params, Result } from './contract';
import { unwrap, type Reply } from './refusal';

/** Typed calls over a connection. A refusal is thrown as a `Refusal`. */
export const callOver =
  (connection: Pick<Connection, 'request'>): Call =>
  async <M extends Method>(method: M, params: Params<M>) =>
    unwrap((await connection.request(method, params)) as Reply<Result<M>>);
