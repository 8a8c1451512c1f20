/** Runs `layOut` away from the window's thread. */
import { layOut, type Sketch } from './layout.ts';

onmessage = ({ data }: MessageEvent<Sketch>): void => postMessage(layOut(data));
