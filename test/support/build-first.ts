/** Vitest's global set-up: worker threads and the command-line tests run the bundle. */
import { buildNode } from '../../scripts/build-node.js';

export const setup = buildNode;
