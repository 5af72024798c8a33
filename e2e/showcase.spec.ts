import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/window';

const BEFORE = `export function total(lines) {
  let cents = 0;
  for (const line of lines) {
    cents += line.price * line.quantity;
  }
  return cents;
}
`;
const AFTER = `import { discountFor } from './coupons.js';

export function total(lines, coupon) {
  let cents = 0;
  for (const line of lines) {
    cents += line.price * line.quantity;
  }
  // A coupon never takes a total below zero.
  return Math.max(0, cents - discountFor(coupon, cents));
}
`;

test('a busy board fits a large window, with the pane open', async ({ board, ui }) => {
  renameSync(board.repo, (board.repo = join(board.scratch, 'shop')));
  board.commit({
    'src/cart.js': BEFORE,
    'package.json': '{"type":"module","scripts":{"test":"node --check src/cart.js"}}',
  });
  await board.project(undefined, '--check', 'npm test');
  board.agent((a) => {
    const is = (word) => a.prompt.includes(`Spec of ${word}`);
    if (a.step === 'plan') return a.plan('Model', 'Rules', 'Tests');
    if (is('Export') && a.iteration === 3) return a.hang();
    if (is('Email')) return a.say('<question>Should guests get receipts too?</question>');
    a.write(
      ['src/cart.js', 'src/coupons.js', 'test/cart.test.js'][a.iteration - 1],
      is('Export') ? `// ${a.iteration}` : a.data,
    );
    if (a.tick()) a.done();
  }, AFTER);
  await board.add('Show stock on the product page', '--estimate', 'S');
  await board.add('Retry failed webhooks', '--priority', 'P1');
  await board.add('Customer accounts', '--workflow', 'pipeline', '--estimate', 'XL');
  await board.after('start', await board.add('Rate-limit the login form'));
  await board.startBuilding('Export orders as CSV');
  await board.wait(await board.startBuilding('Email a receipt after checkout'));
  await board.wait(await board.startBuilding('Coupons in the cart'));
  await board.reached();

  await ui.open();
  await ui.resize(1640, 600);
  await ui.select('Coupons in the cart');
  await expect(ui.pane.locator('.diff')).toContainText('never takes a total below zero');
  await expect(ui.card('Customer accounts')).toBeInViewport({ ratio: 0.5 });
  await ui.look('showcase');
});
