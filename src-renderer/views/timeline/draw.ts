/** Paints the timeline: pass bands, a tick for each step, and a curve. The playhead is not here. */
import type { Recording } from '../../../src-core/timeline/step.ts';
import type { Curve } from '../../replay/curves.ts';
import { activePasses } from '../../replay/navigation.ts';
import { kindStyle } from '../../ui/kinds.ts';
import { positionAt, xOf, type Viewport } from '../../state/viewport.ts';

export interface Scene {
  readonly recording: Recording;
  readonly view: Viewport;
  readonly width: number;
  readonly curve: Curve;
  /** With a filter on, the other steps are faint. */
  readonly matches: readonly number[] | undefined;
  /** The steps in the selection's history, each of which gets a dot. */
  readonly history: readonly number[] | undefined;
  /** Resolves one of the theme's variables. */
  colour(name: string): string;
}

export const TIMELINE_HEIGHT = 76;
const BAND_HEIGHT = 20;
const TICK_BASE = 46;
const TICK_UNIT = 7;
const [CURVE_TOP, CURVE_FLOOR] = [55, 4];
/** So that one instruction more is no cliff. */
const LEAST_SPAN = 4;
const FONT = '500 11px "Inter Variable", sans-serif';

type Pen = CanvasRenderingContext2D;

export function drawTimeline(pen: Pen, scene: Scene): void {
  pen.clearRect(0, 0, scene.width, TIMELINE_HEIGHT);
  pen.font = FONT;
  pen.textBaseline = 'middle';
  drawBands(pen, scene);
  const { view, matches, recording } = scene;
  const [first, end] = [Math.floor(view.start), Math.ceil(view.end)];
  const visible = Array.from({ length: end - first }, (_, offset) => first + offset);
  pen.globalAlpha = matches ? 0.2 : 1;
  drawTicks(pen, scene, visible.slice(0, recording.stepKinds.length - first));
  pen.globalAlpha = 1;
  if (matches)
    drawTicks(
      pen,
      scene,
      matches.filter((step) => first <= step && step < end),
    );
  drawCurve(pen, scene);
  drawHistory(pen, scene);
}

function drawHistory(pen: Pen, { history = [], view, width, colour }: Scene): void {
  pen.fillStyle = colour('--accent');
  for (const x of new Set(history.map((step) => Math.round(xOf(view, step + 0.5, width))))) {
    pen.beginPath();
    pen.arc(x, TICK_BASE + 5, 2.5, 0, 2 * Math.PI);
    pen.fill();
  }
}

function drawBands(pen: Pen, { recording, view, width, colour }: Scene): void {
  const input = { name: 'input', firstStep: 0, lastStep: 0 };
  const bands = [input, ...activePasses(recording)];
  bands.forEach(({ name, firstStep, lastStep }, index) => {
    const left = Math.max(0, xOf(view, firstStep, width));
    const right = Math.min(width, xOf(view, lastStep + 1, width));
    if (right <= left) return;
    pen.fillStyle = colour(index % 2 ? '--panel' : '--paper');
    pen.fillRect(left, 0, right - left, TIMELINE_HEIGHT);
    pen.fillStyle = colour('--hover');
    pen.fillRect(left, 0, right - left, BAND_HEIGHT);
    pen.fillStyle = colour('--rule-strong');
    if (left > 0) pen.fillRect(Math.round(left), 0, 1, BAND_HEIGHT);
    pen.fillStyle = colour('--ink');
    pen.fillText(shortened(pen, name, right - left - 9), left + 6, BAND_HEIGHT / 2 + 0.5);
  });
}

function shortened(pen: Pen, text: string, room: number): string {
  if (pen.measureText(text).width <= room) return text;
  for (let length = text.length - 1; length >= 3; length--) {
    const short = `${text.slice(0, length)}…`;
    if (pen.measureText(short).width <= room) return short;
  }
  return '';
}

/** Where steps share a pixel, one of each rank is drawn, the tall ones behind. */
function drawTicks(pen: Pen, scene: Scene, steps: readonly number[]): void {
  const { recording, view, width, colour } = scene;
  const styles = recording.kindNames.map(kindStyle);
  const pitch = width / (view.end - view.start);
  const thickness = Math.max(1, Math.min(6, Math.floor(pitch * 0.6)));
  const labelled = pitch > 90;
  for (const rank of [3, 2, 1]) {
    let lastX = -1;
    for (const step of steps) {
      const kind = recording.stepKinds[step];
      const x = Math.round(xOf(view, step + 0.5, width) - thickness / 2);
      if (styles[kind].rank !== rank || x === lastX) continue;
      lastX = x;
      pen.fillStyle = colour(`--hue-${styles[kind].hue}`);
      pen.fillRect(x, TICK_BASE - rank * TICK_UNIT, thickness, rank * TICK_UNIT);
      if (!labelled) continue;
      pen.fillStyle = colour('--ink-soft');
      pen.fillText(shortened(pen, recording.kindNames[kind], pitch - 14), x + 10, TICK_BASE - 6);
    }
  }
}

/** It spans what the values on screen span, or a large function's curve would be flat. */
function drawCurve(pen: Pen, { curve, view, width, colour }: Scene): void {
  const values = Array.from({ length: width + 1 }, (_, x) => {
    const step = Math.floor(positionAt(view, x, width));
    return curve.values[Math.min(step, curve.values.length - 1)];
  });
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const base = TIMELINE_HEIGHT - (least > 0 ? CURVE_FLOOR : 1);
  const scale = (base - CURVE_TOP) / Math.max(LEAST_SPAN, most - least);
  pen.beginPath();
  pen.moveTo(-2, TIMELINE_HEIGHT + 2);
  values.forEach((value, x) => pen.lineTo(x, base - (value - least) * scale));
  pen.lineTo(width + 2, TIMELINE_HEIGHT + 2);
  pen.fillStyle = pen.strokeStyle = colour('--hue-0');
  pen.globalAlpha = 0.14;
  pen.fill();
  pen.globalAlpha = 0.8;
  pen.stroke();
  pen.globalAlpha = 1;
}
