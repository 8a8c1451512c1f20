import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/desktop',
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
});
