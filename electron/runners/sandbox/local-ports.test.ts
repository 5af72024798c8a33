import { expect, test } from 'vitest';
import { portsRefusedIn } from './local-ports';

test.each([
  ['Error: connect ECONNREFUSED 127.0.0.1:6379', [6379]],
  ["curl: (7) Failed to connect to localhost port 8080 after 0 ms: Couldn't connect to server", [8080]],
  ['connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused', [5432]],
  ['Listening on http://localhost:3000', []],
])('%j names the ports %j', (output, ports) => expect(portsRefusedIn(output)).toEqual(ports));
