root: true
extends: eslint:recommended
env: { browser: true, es6: true }
parserOptions: { ecmaVersion: 2020 }
rules:
  # The scripts share one scope, and tsc checks the names across them.
  no-undef: off
  no-unused-vars: [error, { vars: local }]
  eqeqeq: error
  prefer-const: error
  no-shadow: error
  max-len: [error, { code: 120, ignoreRegExpLiterals: true }]
  no-restricted-properties:
    - error
    - { property: innerHTML, message: "Users' text must stay text." }
    - { property: outerHTML, message: "Users' text must stay text." }
    - { property: insertAdjacentHTML, message: "Users' text must stay text." }
