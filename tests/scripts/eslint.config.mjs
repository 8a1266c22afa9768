import js from '@eslint/js';
import globals from 'globals';

// Some functions of these scripts run in a page.
export default [js.configs.recommended, { languageOptions: { globals: { ...globals.node, ...globals.browser } } }];
