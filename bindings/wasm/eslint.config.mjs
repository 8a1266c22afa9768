import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['dist', 'site'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  // Some functions of the tests run in a page.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
