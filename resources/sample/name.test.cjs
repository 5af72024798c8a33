const { equal } = require('node:assert');
const { greet } = require('./greet.cjs');

equal(greet('Ada'), 'Hello, Ada!');
