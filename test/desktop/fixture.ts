/** Gives each test a scratch folder and a way to launch the app, and fails it on any page error. */
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DesktopApp } from './app.ts';

interface Fixtures {
  folder: string;
  /** Launches of one test share a profile, as restarts do. */
  launch(file?: string): Promise<DesktopApp>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'spillway-desktop-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  launch: async ({ folder }, use) => {
    const apps: DesktopApp[] = [];
    await use(async (file) => {
      apps.push(await DesktopApp.launch(join(folder, 'profile'), { file }));
      return apps.at(-1)!;
    });
    for (const app of apps) if (!app.page.isClosed()) await app.quit();
    expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

/** In both themes. Electron cannot open the spare page that axe's newer mode wants. */
export async function expectAccessible({ page }: DesktopApp) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect.soft(serious.slice(0, 5), `${colorScheme} theme`).toEqual([]);
  }
}

export { expect };
