/** The desktop app on SQLite: opening, stepping, jumping, memory, and stalls while jobs run. */
import type { Page } from '@playwright/test';
import { join } from 'node:path';
import { DesktopApp } from '../desktop/app.ts';
import { irOf } from '../oracle/support/programs.ts';
import type { Benchmark, Figure } from './measure.ts';

const LARGEST_FUNCTION = 'sqlite3VdbeExec';
const [PLACES, JUMPS] = [100, 100];
/** By the key that shows it. */
const VIEWS = { 1: 'the live ranges', 2: 'the graph' };
const [JOB_MILLISECONDS, BISECT_MILLISECONDS] = [30 * 60_000, 30_000];

/** A key to press, or a share of the timeline's width to click at. */
type Input = string | number;

/** From the event to the end of that frame's paint, on the page's thread, for each input. */
export function paintTimes(page: Page, inputs: readonly Input[]): Promise<number[]> {
  return page.evaluate(async (inputs) => {
    const timeline = document.getElementById('timeline')!;
    const { left, top, width } = timeline.getBoundingClientRect();
    const times: number[] = [];
    for (const input of inputs) {
      // A held key repeats on every second frame.
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      if (typeof input === 'string') {
        timeline.dispatchEvent(new KeyboardEvent('keydown', { key: input, bubbles: true }));
      } else {
        const place = { clientX: left + input * width, clientY: top, pointerId: 1, bubbles: true };
        timeline.dispatchEvent(new PointerEvent('pointerdown', place));
        timeline.dispatchEvent(new PointerEvent('lostpointercapture', place));
      }
      // A message that is posted in an animation frame arrives after that frame has been painted.
      const { port1, port2 } = new MessageChannel();
      await new Promise((resume) => ((port1.onmessage = resume), port2.postMessage(0)));
      times.push(performance.now() - start);
    }
    return times;
  }, inputs);
}

/** Spread evenly and in no order, the same each time. */
export function scattered(count: number): number[] {
  return Array.from({ length: count }, (_, index) => ((index + 1) * 0.618034) % 1);
}

function percentile95(measure: string, times: readonly number[], limit: number): Figure {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.floor(share * times.length)];
  const others = `median ${at(0.5).toFixed(1)} ms, 99th ${at(0.99).toFixed(1)} ms`;
  const detail = `95th percentile of ${times.length}; ${others}`;
  return { measure, value: at(0.95), unit: ' ms', limit, detail };
}

/** The longest wait for a round trip through the page and the main process, until `work` ends. */
async function longestStall(page: Page, work: Promise<unknown>): Promise<number> {
  let [longest, working] = [0, true];
  const done = work.finally(() => (working = false));
  while (working) {
    const start = performance.now();
    await page.evaluate("spillway.request('start')");
    longest = Math.max(longest, performance.now() - start);
    await page.waitForTimeout(50);
  }
  await done;
  return longest;
}

/** From the key that opens the IR until a step of the first function is on the screen. */
async function secondsToStep(app: DesktopApp, input: string): Promise<number> {
  await app.answerDialogs({ open: input });
  const start = performance.now();
  await secondsToList(app, 'Control+o');
  await app.press('ArrowRight');
  await app.page.waitForFunction(() => document.getElementById('timeline')?.ariaValueNow === '1');
  return (performance.now() - start) / 1000;
}

async function record(app: DesktopApp, session: string): Promise<Figure[]> {
  const input = irOf('sqlite', { target: 'aarch64', level: 'O2', scalar: true });
  const first = await secondsToStep(app, input);
  const stop = app.page.getByRole('button', { name: 'Stop', exact: true });
  const compiled = stop.waitFor({ state: 'detached', timeout: JOB_MILLISECONDS });
  const value = await longestStall(app.page, compiled);
  await app.answerDialogs({ save: session });
  await app.press('Control+s');
  await app.page.getByText(/^Saved/).waitFor();
  await app.press('Control+w');
  await app.page.getByRole('heading', { name: 'Spillway' }).waitFor();
  return [
    {
      measure: 'From opening SQLite’s IR to stepping its first function',
      value: first,
      unit: ' s',
      limit: 2,
    },
    { measure: 'The window’s longest stall while compiling SQLite', value, unit: ' ms' },
  ];
}

/** Three steps on and three back, from places all over the timeline. */
async function stepTimes(page: Page): Promise<number[]> {
  const walks = scattered(PLACES).flatMap((place): Input[] => [
    place,
    ...Array<string>(3).fill('ArrowRight'),
    ...Array<string>(3).fill('ArrowLeft'),
  ]);
  return (await paintTimes(page, walks)).filter((_, at) => typeof walks[at] === 'string');
}

async function peakMemory({ electron }: DesktopApp): Promise<Figure> {
  const metrics = await electron.evaluate(({ app }) => app.getAppMetrics());
  const pages = metrics.filter(({ type }) => type === 'Tab');
  const value = (Math.max(...pages.map(({ memory }) => memory.peakWorkingSetSize)) * 1024) / 1e6;
  return { measure: 'The renderer’s peak memory', value, unit: ' MB', limit: 1000 };
}

/** From a key press until the listing shows the function that was asked for. */
async function secondsToList({ page }: DesktopApp, key: string, name = ''): Promise<number> {
  const start = performance.now();
  await page.keyboard.press(key);
  await page.waitForFunction(
    (name) =>
      document.querySelector('h1')?.textContent.includes(name) && document.querySelector('.line'),
    name,
  );
  return (performance.now() - start) / 1000;
}

export async function explore(app: DesktopApp, session: string): Promise<Figure[]> {
  const { page } = app;
  await app.answerDialogs({ open: session });
  const opening = await secondsToList(app, 'Control+o');
  await page.getByLabel('Search functions').fill(LARGEST_FUNCTION);
  const loading = await secondsToList(app, 'Enter', LARGEST_FUNCTION);
  const detail = `${await app.lastStep()} steps`;
  const figures: Figure[] = [
    { measure: 'Opening SQLite’s session in the app', value: opening, unit: ' s', limit: 1 },
    { measure: `Loading ${LARGEST_FUNCTION}`, value: loading, unit: ' s', detail },
  ];
  for (const [key, view] of Object.entries(VIEWS)) {
    await app.press(key);
    const jumps = await paintTimes(page, scattered(JUMPS));
    figures.push(
      percentile95(`Painting a step of it, beside ${view}`, await stepTimes(page), 16),
      percentile95(`Painting a jump in it, beside ${view}`, jumps, 100),
    );
  }
  return [...figures, await peakMemory(app)];
}

/** A clean function is followed by all of SQLite's others, so the search is cut short. */
async function bisecting(app: DesktopApp): Promise<Figure> {
  await app.press('Control+b');
  const cancel = app.page.getByRole('button', { name: 'Cancel', exact: true });
  await cancel.waitFor();
  const value = await longestStall(app.page, app.page.waitForTimeout(BISECT_MILLISECONDS));
  if (await cancel.isVisible()) await cancel.click();
  await cancel.waitFor({ state: 'detached', timeout: JOB_MILLISECONDS });
  return { measure: 'The window’s longest stall in 30 s of bisecting it', value, unit: ' ms' };
}

/** Needs a display; `xvfb-run npm run bench` gives it one. */
export const desktop: Benchmark = async (folder) => {
  const session = join(folder, 'sqlite.spillway');
  const app = await DesktopApp.launch(join(folder, 'profile'), { size: [1480, 920] });
  try {
    await app.page.getByRole('heading', { name: 'Spillway' }).waitFor();
    return [
      ...(await record(app, session)),
      ...(await explore(app, session)),
      await bisecting(app),
    ];
  } finally {
    await app.quit();
  }
};
