// Checks a stylesheet's syntax, property names and values. Usage: node lint_styles.cjs FILE
'use strict';
const cssTree = require('css-tree');

const file = process.argv[2];
const text = require('fs').readFileSync(file, 'utf8');
const problems = [];
const tree = cssTree.parse(text, {
  positions: true,
  onParseError: (error) => problems.push(`${error.line}: ${error.message}`),
});
cssTree.walk(tree, {
  visit: 'Declaration',
  enter({ property, value, loc }) {
    const variables = [...cssTree.generate(value).matchAll(/var\((--[\w-]+)/g)].map((match) => match[1]);
    const missing = variables.find((name) => !text.includes(`${name}:`));
    if (missing) problems.push(`${loc.start.line}: ${missing} is never set`);
    if (property.startsWith('--')) return;
    // A value with variables cannot be matched, so then only the property's name is.
    const { error } = cssTree.lexer.matchProperty(property, variables.length > 0 ? 'inherit' : value);
    if (error) problems.push(`${loc.start.line}: ${error.message}`);
  },
});
for (const problem of problems) console.error(`${file}:${problem}`);
process.exitCode = problems.length > 0 ? 1 : 0;
