import { describe, expect, test } from 'vitest';
import { readDocument, writeProgress } from './document';

const counts = (text, name) => {
  const { done, total } = readDocument(text, name);
  return `${done}/${total}`;
};
const completing = (text, name, ...ids) =>
  writeProgress(
    text,
    name,
    readDocument(text, name).items.map((item) => (ids.includes(item.id) ? { ...item, status: 'complete' } : item)),
  );

describe('plans', () => {
  test.each([
    ['boxes, of which nested ones are steps', '- [x] A\n  - [ ] step\n - [ ] B\n* [X] C\n1. [ ] D', '2/4'],
    ['boxes in code and comments', '- [ ] A\n\n```\n- [ ] no\n```\n\n<!--\n- [ ] no\n-->', '0/1'],
    ['a review checklist', '## Work\n- [x] A\n## Security Checklist\n- [ ] no', '1/1'],
    ['a checklist that is the work', '## Implementation checklist\n- [ ] A', '0/1'],
    ['a stale summary', '**Status**: Complete\n\n- [ ] A', '0/1'],
    [
      'headings with criteria',
      '## Phase 1\n### Task 1.1: A ✅\n**Success criteria:**\n- [ ] x\n- [ ] y\n### Task 1.2: Complete the form',
      '1/2',
    ],
    ['status lines', '## Stage 1: A\n**Status**: Complete\n## Stage 2: B\n**Status**: Not complete', '1/2'],
    ['a tag on the first bullet', '## 1. A\n- **Task:** a **[COMPLETE]**\n## 2. B\n- ✅ existing code', '1/2'],
    ['a plain list', '# P\n## Remaining tasks\n1. A\n   - detail\n3. B\n## Completed\n- C\n## Notes\n- no', '1/3'],
    ['a table', '# P\n\n| Task | Status |\n|---|---|\n| A | ✅ |\n| B | Open |\n', '1/2'],
    ['typed bullets', '• [x] A\n•\u00a0[ ] B\n-[ ] C\n☑ D', '2/4'],
    ['colour codes', '\x1b[32m- [x] A\x1b[0m\n- [ ] B', '1/2'],
    ['tables under phases', '## Phase 1\n| Task | Status |\n|-|-|\n| A | done |\n| B | open |\n', '1/2'],
    ['a legend, and a blocked box', '## Legend\n- [ ] Open\n- [x] Done\n## Tasks\n- [!] A', '0/1'],
    ['prose', '# Plan\n\nEverything is done.', '0/0'],
    ['a table without outer bars', '# P\n\nTask | Status\n--- | ---\nA | done\nB | open\n', '1/2'],
    ['prose after a table', '# P\n\n| Task | Status |\n|-|-|\n| A | done |\n\nThat is all.\n', '1/1'],
    ['a table in a code block', '# P\n\n```\n| Task | Status |\n|-|-|\n| A | done |\n```\n', '0/0'],
  ])('%s', (_, text, expected) => expect(counts(text, 'PLAN.md')).toBe(expected));

  test("a table's cells are read as Markdown, in which a bar can be escaped", () => {
    const table = '# P\n\n| **Task** | Status |\n|:-|-:|\n| Pipe `a \\| b` to [*.ts](x) | **Done** |\n';
    expect(readDocument(table, 'PLAN.md').items).toMatchObject([{ title: 'Pipe a | b to *.ts', status: 'complete' }]);
  });
});

describe('task lists', () => {
  const list =
    '# T\r\n\r\n* [X] 1.1 [P] One\r\n  * **Verify**: `a && b`\r\n* [ ] 1.2 [VERIFY] Two\r\n  * **Verify**: Check that `x` works\r\n* [ ] A criterion\r\n* [ ] VE1 Three\r\n* [P] marks parallel tasks\r\n';

  test('ids, markers and Verify commands are read, and prose is no command', () => {
    expect(readDocument(list, 'tasks.md').items).toMatchObject([
      { id: '1.1', title: 'One', status: 'complete', parallel: true, verify: 'a && b' },
      { id: '1.2', kind: 'verify', verify: null },
      { id: 'VE1' },
    ]);
  });

  test("a bare command is one too, and a criterion's id makes no task", () => {
    const { items } = readDocument(
      '- [ ] 1.1 A\n  **Verify**: npm test && ls\n- [ ] AC-1 It works\n- [ ] 1.2 B\n  **Verify**: make sure it works',
      'tasks.md',
    );
    expect(items.map(({ verify }) => verify)).toEqual(['npm test && ls', null]);
  });

  test('only the box changes when progress is written', () => {
    expect(completing(list, 'tasks.md', '1.2')).toBe(list.replace('[ ] 1.2', '[x] 1.2'));
  });

  test("in Kiro's nested form the inner boxes are the tasks", () => {
    const { format, items } = readDocument('- [x] 1. Alone\n- [ ] 2. Group\n  - [x] 2.1 A\n  - [ ]* 2.2 B', 'tasks.md');
    expect([format, items.map(({ id }) => id)]).toEqual(['kiro', ['1', '2.1', '2.2']]);
  });
});

describe('PRDs', () => {
  test.each([
    ['{"userStories":[{"id":"a","title":"A","passes":true},{"id":"b","title":"B","passes":false}]}', '1/2'],
    ['// note\n{"User_Stories":[{"ID":1,"Title":"A","Passes":"true",},],}', '1/1'],
    ['```json\n[{"name":"A"}]\n```\n', '0/1'],
    ['[{"name":"A","status":"Done"},{"name":"B","status":"partial"}]', '1/2'],
    ['{"phases":[{"tasks":[{"title":"A","complete":true}]},{"tasks":[{"title":"B"}]}]}', '1/2'],
    ['{"features":[{"name":"A"}],"requirements":[{"name":"R"},{"name":"S"}]}', '0/1'],
    [
      '{"tasks":[{"id":"3","description":"A","status":"split"},{"id":"3a","description":"B","testsPassing":true}]}',
      '1/1',
    ],
  ])('%s', (text, expected) => expect(counts(text, 'prd.json')).toBe(expected));

  test.each([
    ['{"tasks":[{"id":"a","title":"A"},{"id":"a","title":"B"}]}', '"a" is used twice'],
    ['{"tasks":[{"id":"a","title":"A","dependsOn":["b"]},{"id":"b","title":"B","dependsOn":"a"}]}', 'a → b → a'],
    ['{"tasks":[{"title":"A"}],"stories":[{"title":"B"}]}', 'ambiguous'],
    ['{"tasks":[{"title":"A","passes":"maybe"}]}', 'must be true or false'],
    ['{"prd":"Only prose"}', 'No items'],
    ['{\n"tasks": [', 'line 2'],
    ['['.repeat(100_000), 'nested more than'],
  ])('refusal %#', (text, message) => expect(() => readDocument(text, 'prd.json')).toThrow(message));

  test('progress keeps the dialect, the layout and unknown keys', () => {
    const stories =
      '{ // mine\n "stories": [\n  {"id": 1, "title": "A", "passes": false, "x": 1},\n  {"id": 2, "title": "B"}\n]}';
    expect(completing(stories, 'prd.json', '1', '2')).toBe(
      stories.replace('false', 'true').replace('"B"', '"B", "passes": true'),
    );
    const words = '[{"id":"a","title":"A","status":"todo"}]';
    expect(completing(words, 'prd.json', 'a')).toBe(words.replace('todo', 'done'));
  });
});

test('a file that is absurdly nested is refused', () => {
  expect(() => readDocument(`${'- '.repeat(5000)}x`, 'f.md')).toThrow('nested more than');
});
