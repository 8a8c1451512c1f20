/** Keeps a drawing of a sketch, for as long as the component that asks lives. */
import type { Drawing, Sketch } from './layout.ts';
import LayoutWorker from './layout-worker.ts?worker';

/** The last drawing stays until the next is ready. An unchanged sketch is not drawn again. */
export function drawingOf(sketch: () => Sketch): { readonly current: Drawing | undefined } {
  let current: Drawing | undefined = $state.raw();
  const json = $derived(JSON.stringify(sketch()));
  const worker = new LayoutWorker();
  /** What the worker is busy with. Sketches that come and go meanwhile are never drawn. */
  let sent: string | undefined;
  const send = (): void => {
    sent = json;
    worker.postMessage(JSON.parse(sent));
  };
  worker.onmessage = ({ data }: MessageEvent<Drawing>): void => {
    if (sent !== json) return send();
    [current, sent] = [data, undefined];
  };
  $effect(() => {
    if (json && sent === undefined) send();
  });
  $effect(() => () => worker.terminate());
  return {
    get current(): Drawing | undefined {
      return current;
    },
  };
}
