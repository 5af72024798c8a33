const { createServer } = require('node:http');

const greet = /** @type {(name?: string, options?: { shout: boolean }) => string} */ (require('./greet.cjs').greet);

const page = () =>
  [
    `greet('Ada')  ${greet('Ada')}`,
    `greet()  ${greet()}`,
    `greet('Ada', { shout: true })  ${greet('Ada', { shout: true })}`,
  ].join('\n');

createServer((_request, response) => response.end(page())).listen(Number(process.env.PORT), '127.0.0.1', () =>
  console.log(`Greeting on port ${process.env.PORT}`),
);
