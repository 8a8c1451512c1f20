/** Lint rules, and the direction in which imports may point. */
import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Forbids imports whose path matches. Types alone may be imported from anywhere. */
function forbid(regex, message) {
  return { regex, message, allowTypeImports: true };
}

function folders(...names) {
  return `(^|/)(${names.join('|')})/`;
}

const PLATFORM = '^(node:|electron|better-sqlite3)';
const PLAIN = {
  regex: `${PLATFORM}|^(svelte|xstate|@xstate)|${folders('src-main', 'src-renderer', 'resources')}`,
  message: 'The core is plain TypeScript, and knows nothing of what is built on it.',
};
const NO_CONCRETE_TARGET = forbid(
  folders('arm', 'aarch64'),
  'Shared code asks a Target questions; only targets/registry.ts names the targets.',
);
const NO_DRIVERS = forbid(
  folders('compile', 'exec', 'bisect', 'import'),
  'Passes, analyses, models and targets do not import what drives them.',
);
const NO_PASSES = forbid(folders('passes'), 'Imports point from passes to analysis to models.');
const NO_ANALYSIS = forbid(folders('analysis'), 'Of the models, only verifiers use analyses.');

const NO_RENDERER = forbid(folders('src-renderer'), 'The main process does not import views.');
const NO_FRONTS = forbid(
  `^electron$|${folders('cli', 'desktop')}`,
  'Imports point from the two fronts to the services.',
);
const NO_SERVICES = forbid(folders('services', 'workers'), 'The store is below the services.');
const SANDBOXED = forbid(
  `${PLATFORM}|src-main/(?!desktop/contract)`,
  'The renderer reaches the main process through the IPC contract only.',
);

const MODELS = '{model,support,ir,mir,timeline}';

/** A later row replaces an earlier one for the files that both match. */
const LAYERS = [
  ['src-core/**', [PLAIN, NO_CONCRETE_TARGET]],
  ['src-core/{passes,emit}/**', [PLAIN, NO_CONCRETE_TARGET, NO_DRIVERS]],
  ['src-core/targets/**', [PLAIN, NO_DRIVERS]],
  ['src-core/analysis/**', [PLAIN, NO_CONCRETE_TARGET, NO_DRIVERS, NO_PASSES]],
  [`src-core/${MODELS}/**`, [PLAIN, NO_CONCRETE_TARGET, NO_DRIVERS, NO_PASSES, NO_ANALYSIS]],
  ['src-core/{ir,mir}/verifier/**', [PLAIN, NO_CONCRETE_TARGET, NO_DRIVERS, NO_PASSES]],
  ['src-main/**', [NO_RENDERER]],
  ['src-main/{services,workers}/**', [NO_RENDERER, NO_FRONTS]],
  ['src-main/{store,system}/**', [NO_RENDERER, NO_FRONTS, NO_SERVICES]],
  ['src-renderer/**', [SANDBOXED]],
];

export default tseslint.config(
  { ignores: ['out', 'dist', 'release', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.strict,
  svelte.configs.recommended,
  svelte.configs.prettier,
  { files: ['*.js', 'scripts/**'], languageOptions: { globals: globals.node } },
  { files: ['src-renderer/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: tseslint.parser } },
  },
  {
    files: ['src-*/**/*.{ts,svelte}', 'resources/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/prefer-literal-enum-member': ['error', { allowBitwiseExpressions: true }],
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  LAYERS.map(([folder, patterns]) => ({
    files: [`${folder}/*.{ts,svelte}`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  })),
);
