/** Builds the package for `npm pack`, and for an install from a git URL. */
import { run } from './support.js';

// Set-up builds what it needs by itself, after it has installed.
if (!process.env.SPILLWAY_SETUP) {
  run(['npm', 'run', '--silent', 'build']);
  run(['npm', 'run', '--silent', 'build:types']);
}
