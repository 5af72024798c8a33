const { readdirSync } = require('node:fs');

for (const file of readdirSync(__dirname).filter((name) => name.endsWith('.test.cjs'))) {
  require(`./${file}`);
  console.log(`passed: ${file}`);
}
