// For all JavaScript but the inspector's. scripts/lint-web runs it from the top of the tree.
import js from '@eslint/js';
import globals from 'globals';
import {readFileSync} from 'node:fs';

const inspector = JSON.parse(
  readFileSync(new URL('../../web/.eslintrc.json', import.meta.url), 'utf8'));

export default [
  js.configs.recommended,
  {
    languageOptions: {ecmaVersion: 2022, globals: globals.browser},
    rules: {...inspector.rules, 'object-curly-spacing': 'error'},
  },
  {files: ['**/*.mjs'], languageOptions: {globals: globals.node}},
];
