// Searching, the lattice, titles and marks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MARKUP_TEXT, openTab, PHONE } from './harness/index.ts';
import {
  assertLog, clickConcept, clickResult, getParameter, getQueryText, moveInHistory, openSearchPage, readLogRows, startSearchStudy, submitQuery,
  typeQuery, waitForResults,
} from './harness/search.ts';

test('a participant searches, opens a result and grades it by keyboard', async (t) => {
  const fixture = await openSearchPage(t);
  const { study, tab } = fixture;
  await tab.page.keyboard.type('wasps\n');
  await tab.waitForText('.results mark', 'Wasps');
  await tab.pressKeys('Enter');
  await tab.waitForText('.document', 'nectar');
  await tab.enterGrades('n');
  await tab.waitUntilSaved();
  await assertLog(fixture, ['visit 1, topic 1, first(): wasps [1-20]', 'rank 1 ×1']);
  const log = await readLogRows(study);
  assert.equal(log.length, 20);
  assert.deepEqual(await study.readExport('assessor', 'role', 'document', 'path', 'grade'), [`u1 user ${log[0]!.document} ${log[0]!.path} NA`]);
});

test('the lattice refines the query, and the study and its export teach adapt the same', async (t) => {
  const fixture = await openSearchPage(t);
  const { study, tab } = fixture;
  await submitQuery(tab, 'parking');
  await clickConcept(tab, 'annual permit');
  await tab.waitForText('.trail', 'annual permit 4 results');
  await waitForResults(tab);
  assert.equal(await getQueryText(tab), 'parking +"annual permit"');
  assert.equal(await tab.countElements('.results li'), 4);

  // By keyboard: the next concept, its second result, and the paragraph after that.
  await tab.pressKeys('ArrowRight', 'Enter', 'Escape');
  await tab.waitForText('.trail', 'bicycle rack 3 results');
  await tab.waitForElement('.results button:focus');
  await tab.pressKeys('ArrowDown', 'Enter');
  await tab.waitForText('.document', 'bicycle rack');
  await tab.pressKeys(']');
  await tab.enterGrades('e');
  await tab.waitUntilSaved();
  await tab.pressKeys('l');
  await tab.waitForElement('.concept[aria-pressed=true]:focus');
  await tab.page.keyboard.type('+');
  await tab.waitForText('.trail', 'too few terms');
  await tab.page.keyboard.type('/parking penalty\n');
  await tab.waitForText('.picture', 'parking penalty');
  await assertLog(fixture, [
    'visit 1, topic 1, first(): parking [1-9]',
    'visit 1, topic 1, clicked(annual permit): parking +"annual permit" [1-4]',
    'visit 1, topic 1, clicked(bicycle rack): parking +"bicycle rack" [1-3]', 'rank 2 ×1', '/a[1]/p[2] from rank 2',
    'visit 1, topic 1, deeper(bicycle rack): parking +"bicycle rack" [1-3]',
    'visit 1, topic 1, typed(penalty): parking penalty [1-9]',
  ]);

  const learnWeights = (source: string): Promise<string> => study.runCommand('adapt', ...study.collectionFlags, '--weights', 'weights.json', source, '--format', 'csv');
  const expected = await learnWeights('study.db');
  assert.match(expected, /\/a\[1\]\/p\[2\],bicycle rack,0\./);
  for (const name of ['log.csv', 'log.xlsx', 'log.json']) {
    await study.runCommand('export', '--db', 'study.db', '--log', 'searches', '-o', name);
    assert.equal(await learnWeights(name), expected, name);
  }
});

test('unsupported and ambiguous query syntax is reported', async (t) => {
  const { tab } = await openSearchPage(t);
  await typeQuery(tab, 'author:parking');
  await tab.waitForText('[role=alert]', 'its fields are body, title');
  await submitQuery(tab, 'parking at -20 degrees');
  await tab.waitForText('[role=note]', 'Searched as words, not as operators: -20');
  await tab.waitForText('.results', 'parking');
  await submitQuery(tab, 'zeppelin');
  await tab.waitForText('.results', 'Nothing matches.');
});

test('titles are shown as text in the results and above the document', async (t) => {
  const documents = { 'a.xml': `<a><title>${MARKUP_TEXT.replaceAll('<', '&lt;')}</title><p>Wasps sting.</p></a>`, 'b.xml': '<a><p>Wasps also drink sweet nectar.</p></a>' };
  const { tab } = await openSearchPage(t, { documents });
  await submitQuery(tab, 'wasps');
  assert.equal(await tab.getText('.result-title'), `${MARKUP_TEXT}\nb`);
  await clickResult(tab, 1);
  await tab.waitForText('#document-title', MARKUP_TEXT);
  assert.equal(await tab.page.title(), `${MARKUP_TEXT} · wasps · xrel`);
  assert.equal(await tab.countElements('img'), 0);
});

test("marks show the participant's own grades for the topic, and nobody else's", async (t) => {
  const { study, tab } = await openSearchPage(t);
  await submitQuery(tab, 'parking');
  const document = await clickResult(tab, 1);
  await tab.enterGrades('e');
  await clickResult(tab, 2);
  await tab.waitUntilAccepting();
  await tab.pressKeys(']');
  await tab.enterGrades('0');
  const expectedMarks = 'Your judgment: EA\nYour judgment: 1 grade in document';
  await tab.waitForText('.results .badge', expectedMarks);
  await tab.waitUntilSaved();
  await tab.page.reload();
  await tab.waitForText('.results .badge', expectedMarks);

  const otherTab = await openTab(t, await study.getLink('u2'));
  await otherTab.waitForText('.topic', 'honey bees');
  await submitQuery(otherTab, 'parking');
  assert.equal(await clickResult(otherTab, 1), document);
  await otherTab.waitForText('.current', 'no grade');
  assert.equal(await otherTab.countElements('.results .badge'), 0);

  await tab.page.bringToFront();
  await tab.page.select('header select', '2');
  await submitQuery(tab, 'parking');
  await clickResult(tab, 1);
  await tab.waitForText('.current', 'no grade');
  assert.equal(await tab.countElements('.results .badge'), 0);
});

test('in a study of highlights, a participant highlights what they open', async (t) => {
  const { study, tab } = await openSearchPage(t, { run: '1 Q0 w0 1 1 run\n', flags: ['--assessors', 'ann', '--highlights'] });
  await submitQuery(tab, 'wasps');
  const document = await clickResult(tab, 2);
  await tab.waitUntilAccepting();
  await tab.selectText('drink');
  await tab.pressKeys('h');
  await tab.waitForText('.results .badge', 'highlighted');
  await tab.waitUntilSaved();
  assert.ok((await study.readExport('assessor', 'document', 'length')).includes(`u1 ${document} 5`));
  await moveInHistory(tab, -1);
  await tab.page.reload();
  await tab.waitForText('.results li:nth-child(2) .badge', 'highlighted');
});

test('without a study the page searches, refines and reads, and has no controls for grades', async (t) => {
  const study = await startSearchStudy(t);
  await study.killServer();
  await study.startSearchServer();
  const tab = await openTab(t, study.url);
  await tab.waitForElement('#query:focus');
  await submitQuery(tab, 'parking');
  await clickConcept(tab, 'bicycle rack');
  await waitForResults(tab);
  await clickResult(tab, 2);
  await tab.waitForText('.document [data-current]', 'bicycle rack');
  const { start } = await tab.locateText('It is so');
  await tab.page.mouse.click(start.x, start.y);
  await tab.waitForText('.document [data-current]', 'It is so');
  await tab.page.reload();
  await tab.waitForText('.document [data-current]', 'It is so');
  await tab.waitForText('.trail', 'bicycle rack 3 results');
  assert.equal(await tab.countElements('.panel, select, #status'), 0);
  assert.deepEqual(await tab.findAccessibilityViolations(), []);
});

for (const [name, viewport] of [['laptop', undefined], ['phone', PHONE]] as const) {
  test(`the page fits a ${name}, and has no serious accessibility violation`, async (t) => {
    const { study, tab } = await openSearchPage(t, {}, viewport);
    const assertUsable = async (): Promise<void> => {
      assert.deepEqual(await tab.findAccessibilityViolations(), []);
      assert.ok(await tab.page.$eval('#app', (app) => app.scrollWidth <= innerWidth && app.scrollHeight <= innerHeight), 'the page overflows');
    };
    await assertUsable();
    await submitQuery(tab, 'parking');
    await tab.waitForText('.trail', 'of the top 9 results');
    if (viewport) await tab.clickButton('Contexts');
    await clickConcept(tab, 'bicycle rack');
    await waitForResults(tab);
    await assertUsable();
    const document = await clickResult(tab, 3);
    await tab.waitUntilAccepting('pointer');
    await tab.clickButton('Cannot judge', '.panel');
    await tab.waitUntilSaved();
    await assertUsable();
    const pane = await tab.page.$eval('.pane', (node) => ({ width: node.clientWidth, height: node.clientHeight }));
    assert.ok(pane.width >= 370 && pane.height >= 200, `the document has ${JSON.stringify(pane)} pixels`);
    assert.deepEqual(await study.readExport('document', 'grade'), [`${document} cannot judge`]);
    if (!viewport) return;
    await tab.clickButton('Results');
    assert.equal(await getParameter(tab, 'document'), null);
    assert.ok(await tab.page.$eval('.results .badge', (badge) => badge.checkVisibility()));
  });
}
