import js from '@eslint/js';
import tseslint from 'typescript-eslint';

export default tseslint.config(
  { ignores: ['out', 'dist', 'release', 'test-results'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['src-*/**/*.ts', 'resources/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
);
