import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectRoundTrip } from '../oracle/ir/support.ts';
import { referencePath } from './support.ts';

const FILES = readdirSync(referencePath('corpus'), { recursive: true }).filter((name) =>
  name.endsWith('.ll'),
);

test('the corpus is there', () => {
  expect(FILES.length).toBeGreaterThan(250);
});

test.each(FILES)('%s is printed back as the module that opt reads', (name) => {
  expectRoundTrip(readFileSync(referencePath('corpus', name), 'utf8'));
});
