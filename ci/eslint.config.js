"use strict";

// Undefined names are left to the type checker, which knows the browser's and Node's globals.
module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "commonjs" }, rules: { "no-undef": "off" } },
  { files: ["reports/page/*.js"], languageOptions: { sourceType: "script" } },
];
